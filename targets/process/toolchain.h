#pragma once

#include <string>

namespace modcheck {

/// A program of the LLVM release that modcheck was built with, so that their bitcode agrees.
inline std::string llvm_tool(const std::string& name) { return MODCHECK_LLVM_BIN "/" + name; }

/// The folder of Clang's own headers.
inline std::string clang_headers() { return MODCHECK_CLANG_HEADERS; }

}  // namespace modcheck
