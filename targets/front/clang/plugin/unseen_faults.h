#pragma once

#include <clang/AST/Expr.h>

#include <optional>

#include "targets/front/clang/plugin/casts.h"

namespace modcheck::plugin {

/// Code that may be undefined or differ between builds, though Clang's IR gives it a meaning.
struct UnseenFault {
  const clang::Stmt* place = nullptr;
  /// Completes "the code ...".
  const char* what = nullptr;
};

/// The first one in a function's body or an initialiser.
std::optional<UnseenFault> find_unseen_fault(const clang::Stmt& code,
                                             const clang::ASTContext& context,
                                             const CastRules& rules);

/// A library's own code is trusted, but the user may keep a reference to what it destroys.
std::optional<UnseenFault> find_unseen_fault_in_library(const clang::Stmt& code);

}  // namespace modcheck::plugin
