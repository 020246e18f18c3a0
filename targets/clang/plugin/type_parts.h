#pragma once

#include <clang/AST/DeclCXX.h>

namespace modcheck::plugin {

/// True if the type passes the test, or that of an element, base or member at any depth.
inline bool has_part(clang::QualType type, llvm::function_ref<bool(clang::QualType)> test) {
  if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe())
    return has_part(array->getElementType().withCVRQualifiers(type.getCVRQualifiers()), test);
  if (test(type)) return true;
  const clang::RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr || !record->isCompleteDefinition()) return false;
  const auto passes = [&](const auto& part) { return has_part(part.getType(), test); };
  const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
  return (derived != nullptr && llvm::any_of(derived->bases(), passes)) ||
         llvm::any_of(llvm::make_pointee_range(record->fields()), passes);
}

}  // namespace modcheck::plugin
