#pragma once

#include <clang/AST/Expr.h>

namespace modcheck::plugin {

/// If the cast may lead to undefined behaviour that the IR does not show, it completes "the code
/// ...".
const char* fault_of_cast(const clang::CastExpr& cast, const clang::ASTContext& context,
                          bool has_strict_aliasing);

}  // namespace modcheck::plugin
