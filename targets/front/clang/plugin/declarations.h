#pragma once

#include <clang/AST/ASTContext.h>
#include <llvm/Support/JSON.h>

#include "targets/front/clang/plugin/ownership.h"

namespace modcheck::plugin {

/// A function's name, signature, place, shape and operand type. Its `id` is the same in every
/// parse, and an instance has its template's.
llvm::json::Object describe_function(const clang::FunctionDecl& function);

/// The functions that `own_file` declares and their overloads, and any whose last name is `wanted`.
llvm::json::Array list_functions(clang::ASTContext& context, const Ownership& ownership,
                                 clang::OptionalFileEntryRef own_file, llvm::StringRef wanted);

/// The C library's functions that the user's code defines for itself.
llvm::json::Array list_redefined_builtins(clang::ASTContext& context, const Ownership& ownership);

}  // namespace modcheck::plugin
