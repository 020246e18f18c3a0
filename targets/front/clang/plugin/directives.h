#pragma once

#include <clang/Lex/Preprocessor.h>
#include <llvm/Support/JSON.h>

#include "targets/front/clang/plugin/ownership.h"

namespace modcheck::plugin {

/// Gives the conditions in `pins` the outcomes that are named there, and from then on appends to
/// `directives` each directive that the user's files execute. `own_file` is always the user's.
void watch_directives(clang::Preprocessor& preprocessor, const llvm::json::Array& pins,
                      clang::OptionalFileEntryRef own_file, Ownership& ownership,
                      llvm::json::Array& directives);

}  // namespace modcheck::plugin
