#pragma once

#include <clang/AST/Expr.h>

namespace modcheck::plugin {

/// The first cast in `code` that lets a number be used as one of another type, which the rules on
/// aliasing forbid. The IR gives such an access a meaning, and an optimiser need not.
const clang::Expr* find_type_pun(const clang::Stmt& code, const clang::ASTContext& context);

}  // namespace modcheck::plugin
