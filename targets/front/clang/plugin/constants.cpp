#include "targets/front/clang/plugin/constants.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>

namespace modcheck::plugin {

namespace {

using clang::QualType;

/// True if the type passes the test, or that of an element, base or member at any depth.
bool has_part(QualType type, llvm::function_ref<bool(QualType)> test) {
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

std::vector<const clang::FunctionDecl*> constructors_of(const clang::CXXRecordDecl& record) {
  std::vector<const clang::FunctionDecl*> all(record.ctor_begin(), record.ctor_end());
  for (const clang::Decl* member : record.decls()) {
    const auto* pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(member);
    if (pattern != nullptr && llvm::isa<clang::CXXConstructorDecl>(pattern->getTemplatedDecl()))
      llvm::append_range(all, pattern->specializations());
  }
  return all;
}

/// True if what a value of this type points to has a part that passes the test, or leads to one.
bool leads_to(QualType start, llvm::function_ref<bool(QualType)> test) {
  llvm::SetVector<QualType> targets;
  const auto follow = [&](QualType part) {
    if (const QualType target = part->getPointeeType(); !target.isNull())
      targets.insert(target.getCanonicalType());
    return false;
  };
  has_part(start, follow);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (has_part(targets[i], [&](QualType part) { return test(part) || follow(part); }))
      return true;
  }
  return false;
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
    return leads_to(parameter->getType(), [&](QualType part) {
      const clang::CXXRecordDecl* record = part->getAsCXXRecordDecl();
      return points_inside(part) || part->isVoidType() ||
             (record != nullptr && record->hasDefinition() && record->isPolymorphic());
    });
  };
  bool runs_code = false;
  const auto hands_out_pointer = [&](QualType part) {
    const clang::CXXRecordDecl* record = part->getAsCXXRecordDecl();
    if (record == nullptr || !record->hasDefinition()) return false;
    runs_code |= record->hasUserDeclaredConstructor() || record->hasInClassInitializer();
    return llvm::any_of(constructors_of(*record), [&](const clang::FunctionDecl* constructor) {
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

/// True for a pointer to a qualified type that is turned into bytes: it may come back without.
bool copies_qualified_pointer(const clang::Stmt& code) {
  const auto holds_one = [](QualType type) {
    return !type.isNull() && has_part(type, [](QualType part) {
      const QualType target = part->getPointeeType();
      return !target.isNull() && (target.isConstQualified() || target.isVolatileQualified());
    });
  };
  if (const auto* call = llvm::dyn_cast<clang::CallExpr>(&code)) {
    const clang::FunctionDecl* callee = call->getDirectCallee();
    return callee != nullptr && callee->getNameAsString() == "bit_cast" &&
           call->getNumArgs() == 1 && holds_one(call->getArg(0)->getType());
  }
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code);
  if (cast == nullptr) return false;
  const QualType from = cast->getSubExpr()->getType();
  if (cast->getCastKind() == clang::CK_BitCast) return holds_one(from->getPointeeType());
  return (cast->getCastKind() == clang::CK_LValueToRValueBitCast ||
          cast->getCastKind() == clang::CK_LValueBitCast) &&
         holds_one(from);
}

}  // namespace

const char* exposure_of_constant(const clang::Stmt& code, const clang::ASTContext& context) {
  if (copies_qualified_pointer(code))
    return "copies a pointer as bytes, which may drop its qualifiers";
  if (!context.getLangOpts().CPlusPlus)
    return exposes_temporary(code) ? "may change a temporary" : nullptr;
  const auto is_exposed = [&](QualType type) {
    return !type->isDependentType() && type->isRecordType() && type.isConstQualified() &&
           may_point_to_itself(type, context);
  };
  const auto* value = llvm::dyn_cast<clang::Expr>(&code);
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&code);
  const bool is_object = name != nullptr ? !name->getDecl()->getType()->isReferenceType()
                                         : value != nullptr && value->isPRValue();
  return is_object && !value->getType().isNull() && has_part(value->getType(), is_exposed)
             ? "has a constant whose constructor may keep a way to change it"
             : nullptr;
}

}  // namespace modcheck::plugin
