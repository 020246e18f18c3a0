#pragma once

#include <llvm/Support/JSON.h>

#include "targets/source.h"

namespace modcheck {

/// Puts a question about the request's file to `script/main.py`, in the user's Python. What that
/// writes is left in `folder`. Throws InputError, or Unavailable if there is no answer.
llvm::json::Object ask_triton(const SourceRequest& request, llvm::json::Object question,
                              const std::filesystem::path& folder);

/// The two sides of `NAME=VALUE`.
std::pair<std::string, std::string> split_setting(const std::string& setting);

}  // namespace modcheck
