#include "targets/clang/plugin/constants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/AST/Expr.h>

namespace modcheck::plugin {

namespace {

using clang::QualType;

/// True if the type passes the test, or that of an element, base or member at any depth.
bool has_part(QualType type, llvm::function_ref<bool(QualType)> test) {
  if (const clang::ArrayType* array = type->getAsArrayTypeUnsafe())
    return has_part(array->getElementType().withCVRQualifiers(type.getCVRQualifiers()), test);
  if (test(type)) return true;
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition()) return false;
  const auto passes = [&](const auto& part) { return has_part(part.getType(), test); };
  return llvm::any_of(record->bases(), passes) ||
         llvm::any_of(llvm::make_pointee_range(record->fields()), passes);
}

/// While it is constructed, `this` is not constant, and such a pointer may be kept.
bool may_point_to_itself(QualType whole, const clang::ASTContext& context) {
  const auto points_inside = [&](QualType type) {
    const QualType target = type->getPointeeType();
    const auto is_target = [&](QualType part) {
      return context.hasSameUnqualifiedType(part, context.getBaseElementType(target));
    };
    return !target.isNull() && !target.isConstQualified() &&
           (target->isVoidType() || target->isCharType() || has_part(whole, is_target));
  };
  const auto can_take_pointer = [&](const clang::ParmVarDecl* parameter) {
    const QualType target = parameter->getType()->getPointeeType();
    return !target.isNull() && has_part(target, points_inside);
  };
  bool runs_code = false;
  const auto hands_out_pointer = [&](QualType part) {
    const clang::CXXRecordDecl* record = part->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return false;
    runs_code |= record->hasUserDeclaredConstructor() || record->hasInClassInitializer();
    return llvm::any_of(record->ctors(), [&](const clang::CXXConstructorDecl* constructor) {
      return llvm::any_of(constructor->parameters(), can_take_pointer);
    });
  };
  return (has_part(whole, hands_out_pointer) || has_part(whole, points_inside)) && runs_code;
}

/// True for a struct that is a value of C, such as the result of a call, and for a part of one.
bool lies_in_temporary(const clang::Stmt* code) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(code);
  if (value == nullptr) return false;
  value = value->IgnoreParenImpCasts();
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(value))
    return element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           lies_in_temporary(element->getBase());
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(value))
    return !member->isArrow() && lies_in_temporary(member->getBase());
  return value->isPRValue() && value->getType()->isRecordType();
}

/// True if an operand is an array in such a value, or an element, and is not merely read.
bool exposes_temporary(const clang::Stmt& code) {
  if (llvm::isa<clang::ParenExpr, clang::ImplicitCastExpr, clang::ArraySubscriptExpr>(code))
    return false;
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(&code);
  if (member != nullptr && !member->isArrow()) return false;
  return llvm::any_of(code.children(), [](const clang::Stmt* part) {
    const auto* value = llvm::dyn_cast_or_null<clang::Expr>(part);
    return lies_in_temporary(value) &&
           (value->isGLValue() || value->IgnoreParenImpCasts()->getType()->isArrayType());
  });
}

}  // namespace

const char* exposure_of_constant(const clang::Stmt& code, const clang::ASTContext& context) {
  if (!context.getLangOpts().CPlusPlus)
    return exposes_temporary(code) ? "may change a temporary" : nullptr;
  const auto is_exposed = [&](QualType type) {
    return !type->isDependentType() && type.isConstQualified() &&
           may_point_to_itself(type, context);
  };
  const auto declares_exposed = [&](const clang::Decl* declaration) {
    const auto* variable = llvm::dyn_cast<clang::VarDecl>(declaration);
    return variable != nullptr && has_part(variable->getType(), is_exposed);
  };
  const auto* statement = llvm::dyn_cast<clang::DeclStmt>(&code);
  return statement != nullptr && llvm::any_of(statement->decls(), declares_exposed)
             ? "has a constant whose constructor may keep a way to change it"
             : nullptr;
}

}  // namespace modcheck::plugin
