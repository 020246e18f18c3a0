#pragma once

#include <clang/AST/Stmt.h>

namespace modcheck::plugin {

/// Completes "the code ..." if this statement, apart from its parts, lets an object that must not
/// change be changed without a cast.
const char* exposure_of_constant(const clang::Stmt& code, const clang::ASTContext& context);

}  // namespace modcheck::plugin
