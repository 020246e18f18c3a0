#include "targets/catalog/catalog.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

// Each file is a list of sections. A line `## signed floormod, unsigned floormod` starts one.
constexpr char kCLike[] = {
#embed "targets/catalog/proved/c.in"
    , 0};
constexpr char kGlsl[] = {
#embed "targets/catalog/proved/glsl.in"
    , 0};
constexpr char kLlvm[] = {
#embed "targets/catalog/proved/llvm.in"
    , 0};
constexpr char kMlir[] = {
#embed "targets/catalog/proved/mlir.in"
    , 0};

std::string section(Operation op, Type type, Language language) {
  const char* const file = language == Language::Glsl   ? kGlsl
                           : language == Language::Llvm ? kLlvm
                           : language == Language::Mlir ? kMlir
                                                        : kCLike;
  const std::string key = fmt::format(" {} {}",
                                      is_float(type)    ? "float"
                                      : is_signed(type) ? "signed"
                                                        : "unsigned",
                                      name(op));
  std::string text;
  bool inside = false;
  for (const std::string& line : split_lines(file)) {
    if (line.starts_with("## ")) {
      inside = line.contains(key);
    } else if (inside) {
      text += line + "\n";
    }
  }
  return text;
}

bool uses_c_headers(Language language) { return language <= Language::Hip; }

std::string type_name(Type type, Language language) {
  if (is_float(type) || !uses_c_headers(language)) return std::string(spelling(type, language));
  return fmt::format("{}int{}_t", is_signed(type) ? "" : "u", width(type));
}

std::string preamble(Operation op, Type type, Language language) {
  if (language == Language::Glsl && width(type) != 32) {
    return "#extension GL_EXT_shader_explicit_arithmetic_types : require\n\n";
  }
  if (language == Language::OpenCl && is_float(type)) {
    const bool doubles = type == Type::F64 || op == Operation::FloorDiv;
    return fmt::format("{}{}",
                       type == Type::F16 ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "",
                       doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "");
  }
  if (!uses_c_headers(language)) return {};
  if (!is_float(type)) return "#include <stdint.h>\n\n";
  return language <= Language::Cxx ? "#include <math.h>\n\n" : "";
}

}  // namespace

std::optional<std::string> why_not_emitted(Operation op, Type type, Language language) {
  if (language == Language::Glsl && is_float(type)) {
    return fmt::format(
        "GLSL's float arithmetic cannot give an exact {}: Vulkan promises neither correct "
        "rounding nor subnormals, and has no exact fmod",
        name(op));
  }
  if (language == Language::OpenCl && type == Type::BF16) return "OpenCL C has no bf16";
  if (language == Language::Cuda && is_float(type) && width(type) == 16) {
    return fmt::format("CUDA has no built-in {}: emit the f64 version, and round its result once",
                       name(type));
  }
  return std::nullopt;
}

std::string emit(Operation op, Type type, Language language) {
  require_exists(op, type);
  if (const auto obstacle = why_not_emitted(op, type, language)) throw InputError(*obstacle);
  const bool is_double = type == Type::F64;
  const bool is_mlir = language == Language::Mlir;
  const std::string own = type_name(type, language);
  const std::vector<std::pair<std::string, std::string>> words{
      {"$NAME", fmt::format("{}_{}", name(op), name(type))},
      {"$QUALIFIER", language == Language::Cuda || language == Language::Hip ? "__device__ inline "
                     : language == Language::Cxx                             ? "inline "
                                                                             : ""},
      {"$WIDEN", is_double ? "bitcast"
                 : is_mlir ? "extf"
                           : "fpext"},
      {"$NARROW", is_double ? "bitcast"
                  : is_mlir ? "truncf"
                            : "fptrunc"},
      {"$SHORT", std::string(name(type))},
      {"$U", type_name(integer_type(width(type), false).value(), language)},
      {"$W", is_double ? "double" : "float"},
      {"$F", is_double || language == Language::OpenCl ? "" : "f"},
      {"$T", own}};
  std::string text = section(op, type, language);
  for (const auto& [word, meaning] : words) text = replace_all(text, word, meaning);
  if (is_float(type) && language <= Language::OpenCl) {
    for (const char* operand : {"a", "b"})
      text = replace_all(text, fmt::format("({}){}", own, operand), operand);
  }
  const bool needs_subnormals =
      language == Language::OpenCl && (type == Type::F16 || type == Type::F32);
  const bool overflows = is_signed(type) && !is_remainder(op);
  return fmt::format("{} {} on {}, for b != 0{}. Proved by modcheck{}.\n{}{}",
                     language == Language::Llvm ? ";" : "//", name(op), name(type),
                     overflows ? " and a quotient that fits" : "",
                     needs_subnormals ? ", on a device that has subnormals" : "",
                     preamble(op, type, language), text);
}

}  // namespace modcheck
