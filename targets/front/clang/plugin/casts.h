#pragma once

#include <clang/AST/Expr.h>

namespace modcheck::plugin {

struct CastRules {
  bool has_strict_aliasing = false;
  /// A kernel's model checks the alignment of each access, and no run settles a kernel.
  bool is_kernel = false;
};

/// If the cast may lead to undefined behaviour that the IR does not show, it completes "the code
/// ...".
const char* fault_of_cast(const clang::CastExpr& cast, const clang::ASTContext& context,
                          const CastRules& rules);

}  // namespace modcheck::plugin
