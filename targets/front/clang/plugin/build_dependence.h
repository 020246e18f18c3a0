#pragma once

#include <clang/AST/Expr.h>

namespace modcheck::plugin {

/// If another compiler, or another run of this one, may give this expression another value, it
/// completes "the code ...". Its operands are not looked at.
const char* build_dependence(const clang::Expr& code, const clang::ASTContext& context);

}  // namespace modcheck::plugin
