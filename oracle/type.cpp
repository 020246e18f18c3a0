#include "oracle/type.h"

#include "oracle/text.h"

namespace modcheck {

template <>
Type parse<Type>(std::string_view text) {
  constexpr std::array kLongNames{"int8",   "int16",  "int32",   "int64",    "uint8",   "uint16",
                                  "uint32", "uint64", "float16", "bfloat16", "float32", "float64"};
  const std::string wanted = lower_case(trim(text));
  for (const Type type : all_of<Type>()) {
    if (wanted == kLongNames[static_cast<size_t>(type)]) return type;
  }
  return static_cast<Type>(index_of_name(text, Names<Type>::kNames, Names<Type>::kWhat));
}

std::optional<Type> integer_type(int bit_width, bool has_sign) {
  for (const Type type : all_of<Type>()) {
    if (!is_float(type) && width(type) == bit_width && is_signed(type) == has_sign) return type;
  }
  return std::nullopt;
}

}  // namespace modcheck
