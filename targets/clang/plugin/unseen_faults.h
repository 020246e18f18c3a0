#pragma once

#include <clang/AST/Expr.h>

#include <optional>

namespace modcheck::plugin {

/// Code that may be undefined, though Clang's IR gives it a meaning.
struct UnseenFault {
  const clang::Expr* place = nullptr;
  /// Completes "the code ...".
  const char* what = nullptr;
};

/// The first one in the function's body.
std::optional<UnseenFault> find_unseen_fault(const clang::FunctionDecl& function,
                                             bool has_strict_aliasing);

}  // namespace modcheck::plugin
