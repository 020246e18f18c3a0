#include "targets/clang/plugin/type_punning.h"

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

}  // namespace

const clang::Expr* find_type_pun(const clang::Stmt& code, const clang::ASTContext& context) {
  const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(&code);
  if (cast != nullptr && is_pun(*cast, context)) return cast;
  for (const clang::Stmt* part : code.children()) {
    if (const clang::Expr* found = part != nullptr ? find_type_pun(*part, context) : nullptr)
      return found;
  }
  return nullptr;
}

}  // namespace modcheck::plugin
