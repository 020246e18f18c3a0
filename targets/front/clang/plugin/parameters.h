#pragma once

#include <clang/AST/Decl.h>
#include <llvm/Support/JSON.h>

#include <string>

namespace modcheck::plugin {

/// Such as `i32`. Empty for what is no operand.
std::string number_type(const clang::ASTContext& context, clang::QualType type);

/// For each parameter of a kernel: its size, and the numbers and arrays that it is made of.
llvm::json::Array describe_parameters(const clang::FunctionDecl& function);

}  // namespace modcheck::plugin
