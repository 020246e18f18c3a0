#include "targets/clang/plugin/unseen_faults.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>

namespace modcheck::plugin {

namespace {

using clang::QualType;

bool may_alias_anything(QualType type) {
  for (const auto* name = type->getAs<clang::TypedefType>(); name != nullptr;
       name = name->desugar()->getAs<clang::TypedefType>()) {
    if (name->getDecl()->hasAttr<clang::MayAliasAttr>()) return true;
  }
  return type->isCharType();
}

bool is_pun(const clang::ExplicitCastExpr& cast, const clang::ASTContext& context) {
  const bool is_reference = cast.getCastKind() == clang::CK_LValueBitCast;
  if (!is_reference && !cast.getType()->isPointerType()) return false;
  // A pointer may go by way of `void*` or `char*`.
  const clang::Expr* source = cast.getSubExpr()->IgnoreParens();
  while (llvm::isa<clang::CastExpr>(source) && !is_reference &&
         llvm::cast<clang::CastExpr>(source)->getSubExpr()->getType()->isPointerType())
    source = llvm::cast<clang::CastExpr>(source)->getSubExpr()->IgnoreParens();
  QualType to = cast.getTypeAsWritten()->getPointeeType();
  QualType from = is_reference ? source->getType() : source->getType()->getPointeeType();
  if (from.isNull() || to.isNull() || may_alias_anything(to)) return false;
  const auto plain = [&](QualType type) {
    type = context.getBaseElementType(type).getCanonicalType().getUnqualifiedType();
    return type->isSignedIntegerType() && type->isBuiltinType()
               ? context.getCorrespondingUnsignedType(type)
               : type;
  };
  const auto is_number = [](QualType type) {
    return type->isBuiltinType() && type->isArithmeticType();
  };
  return is_number(plain(from)) && is_number(plain(to)) && plain(from) != plain(to);
}

/// The object that a pointer plainly points into, or that an lvalue is a part of.
const clang::Expr* object_of(const clang::Expr* code) {
  code = code->IgnoreParens();
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(code);
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(code);
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(code);
  if (cast != nullptr)
    return cast->getCastKind() == clang::CK_LValueToRValue ? nullptr
                                                           : object_of(cast->getSubExpr());
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf)
    return object_of(unary->getSubExpr());
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(code))
    return object_of(element->getBase());
  return member != nullptr && !member->isArrow() ? object_of(member->getBase()) : code;
}

bool unlocks_constant(const clang::ExplicitCastExpr& cast, const clang::ASTContext& context) {
  const QualType to = cast.getTypeAsWritten()->getPointeeType();
  const auto* name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(object_of(&cast));
  return !to.isNull() && !to.isConstQualified() && name != nullptr &&
         name->getDecl()->getType().isConstant(context);
}

/// Clang marks no end to the life of a compound literal.
bool keeps_literal(const clang::BinaryOperator& assignment) {
  return assignment.isAssignmentOp() && assignment.getType()->isPointerType() &&
         llvm::isa_and_nonnull<clang::CompoundLiteralExpr>(object_of(assignment.getRHS()));
}

}  // namespace

std::optional<UnseenFault> find_unseen_fault(const clang::Stmt& code,
                                             const clang::ASTContext& context,
                                             bool has_strict_aliasing) {
  if (const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(&code)) {
    if (has_strict_aliasing && is_pun(*cast, context))
      return {{cast,
               "uses a number through a pointer of another type, which only -fno-strict-aliasing "
               "defines"}};
    if (unlocks_constant(*cast, context)) return {{cast, "may change a constant"}};
  }
  const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&code);
  if (binary != nullptr && keeps_literal(*binary))
    return {{binary, "may use a compound literal after its block"}};
  for (const clang::Stmt* part : code.children()) {
    if (part == nullptr) continue;
    if (const auto found = find_unseen_fault(*part, context, has_strict_aliasing)) return found;
  }
  return std::nullopt;
}

}  // namespace modcheck::plugin
