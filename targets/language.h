#pragma once

#include "oracle/type.h"

namespace modcheck {

enum class Language : uint8_t { C, Cxx, Cuda, Hip, OpenCl, Glsl, Llvm, Mlir };

template <>
struct Names<Language> {
  static constexpr auto kWhat = "language";
  static constexpr std::array kNames{"c", "cpp", "cuda", "hip", "opencl", "glsl", "llvm", "mlir"};
};

/// Also takes `c++`, `cxx`, `cu`, `cl` and `ll`.
template <>
Language parse<Language>(std::string_view text);

/// A type's name in a language. It needs no header.
std::string_view spelling(Type type, Language language);

}  // namespace modcheck
