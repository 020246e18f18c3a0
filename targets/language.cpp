#include "targets/language.h"

#include <map>

#include "oracle/text.h"

namespace modcheck {

template <>
Language parse<Language>(std::string_view text) {
  const std::map<std::string, Language> synonyms{{"c++", Language::Cxx},
                                                 {"cxx", Language::Cxx},
                                                 {"cu", Language::Cuda},
                                                 {"cl", Language::OpenCl},
                                                 {"ll", Language::Llvm}};
  if (const auto found = synonyms.find(lower_case(trim(text))); found != synonyms.end())
    return found->second;
  return static_cast<Language>(
      index_of_name(text, Names<Language>::kNames, Names<Language>::kWhat));
}

std::string_view spelling(Type type, Language language) {
  using Spellings = std::array<std::string_view, all_of<Type>().size()>;
  constexpr Spellings kC{"signed char",   "short",          "int",      "long",
                         "unsigned char", "unsigned short", "unsigned", "unsigned long",
                         "_Float16",      "__bf16",         "float",    "double"};
  constexpr Spellings kOpenCl{"char", "short", "int",  "long",   "uchar", "ushort",
                              "uint", "ulong", "half", "__bf16", "float", "double"};
  constexpr Spellings kGlsl{"int8_t", "int16_t",  "int",       "int64_t",    "uint8_t", "uint16_t",
                            "uint",   "uint64_t", "float16_t", "bfloat16_t", "float",   "double"};
  constexpr Spellings kLlvm{"i8",  "i16", "i32",  "i64",    "i8",    "i16",
                            "i32", "i64", "half", "bfloat", "float", "double"};
  const auto index = static_cast<size_t>(type);
  switch (language) {
    case Language::OpenCl: return kOpenCl[index];
    case Language::Glsl: return kGlsl[index];
    case Language::Llvm: return kLlvm[index];
    case Language::Mlir: return is_float(type) ? name(type) : kLlvm[index];
    default: return kC[index];
  }
}

}  // namespace modcheck
