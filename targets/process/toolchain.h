#pragma once

#include <string>

namespace modcheck {

/// A program of the LLVM release that modcheck was built with, so that their bitcode agrees.
inline std::string llvm_tool(const std::string& name) { return MODCHECK_LLVM_BIN "/" + name; }

}  // namespace modcheck
