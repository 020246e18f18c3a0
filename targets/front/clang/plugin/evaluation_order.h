#pragma once

#include <llvm/Support/JSON.h>

#include "targets/front/clang/plugin/effects.h"

namespace modcheck::plugin {

/// Appends each operand in `function` that changes what another one uses, where the language does
/// not say which comes first. The IR shows only the order that Clang chose.
void find_unsequenced(const clang::FunctionDecl& function, EffectAnalysis& effects,
                      llvm::json::Array& found);

}  // namespace modcheck::plugin
