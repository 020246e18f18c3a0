#pragma once

#include <filesystem>
#include <map>

#include "targets/llvm/ir_target.h"

namespace modcheck {

/// How Clang compiles one C-like language.
struct Dialect {
  Language language = Language::Cxx;
  Platform platform = Platform::Cpu;
  bool is_cxx = true;
  std::vector<std::string> flags;
  /// Read before the user's file, in place of the platform's SDK.
  std::string_view prelude;
  /// Stand-ins for the SDK's headers, by the names that code includes.
  std::map<std::string, std::string_view> headers;
  /// Defines what the platform's own library does, for the formula and the CPU.
  std::string_view library;
  /// f16 and bf16 are the toolkit's classes.
  bool has_cuda_toolkit = false;
  /// What goes before the definition of a function that the IR must hold under its own name.
  std::string entry_prefix;
};

Dialect c_dialect();
Dialect cxx_dialect();
Dialect cuda_dialect();
Dialect cuda_toolkit_dialect(const std::filesystem::path& toolkit);
Dialect hip_dialect();
Dialect opencl_dialect();

/// Flags that keep all undefined behaviour visible in unoptimised bitcode. They go after the
/// user's.
std::vector<std::string> bitcode_flags(const Dialect& dialect,
                                       const std::vector<std::string>& user_flags);

}  // namespace modcheck
