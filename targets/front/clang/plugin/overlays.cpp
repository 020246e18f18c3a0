#include "targets/front/clang/plugin/overlays.h"

#include <clang/AST/ASTContext.h>

namespace modcheck::plugin {

namespace {

void rewrite_reference_casts(clang::Stmt* code, const clang::ASTContext& context) {
  if (code == nullptr) return;
  for (clang::Stmt* part : code->children()) rewrite_reference_casts(part, context);
  auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(code);
  if (cast == nullptr || cast->getCastKind() != clang::CK_LValueBitCast ||
      cast->isInstantiationDependent() || !cast->getType()->isObjectType())
    return;
  const clang::SourceLocation place = cast->getBeginLoc();
  const auto unary = [&](clang::Expr* operand, clang::UnaryOperatorKind kind,
                         clang::QualType type) {
    return clang::UnaryOperator::Create(
        context, operand, kind, type,
        kind == clang::UO_Deref ? clang::VK_LValue : clang::VK_PRValue, clang::OK_Ordinary, place,
        false, {});
  };
  clang::Expr* source = cast->getSubExpr();
  const clang::QualType pointer = context.getPointerType(cast->getType());
  clang::Expr* converted = clang::CStyleCastExpr::Create(
      context, pointer, clang::VK_PRValue, clang::CK_BitCast,
      unary(source, clang::UO_AddrOf, context.getPointerType(source->getType())), nullptr, {},
      context.getTrivialTypeSourceInfo(pointer, place), place, place);
  cast->setSubExpr(unary(converted, clang::UO_Deref, cast->getType()));
  cast->setCastKind(clang::CK_NoOp);
}

}  // namespace

void cast_references_as_pointers(clang::Decl& declaration) {
  auto* scope = llvm::dyn_cast<clang::DeclContext>(&declaration);
  if (scope == nullptr || scope->isDependentContext()) return;
  if (const clang::FunctionDecl* function = declaration.getAsFunction();
      function != nullptr && function->doesThisDeclarationHaveABody())
    rewrite_reference_casts(function->getBody(), declaration.getASTContext());
  for (clang::Decl* member : scope->decls()) cast_references_as_pointers(*member);
}

const clang::Stmt* find_overlays(const clang::Stmt& code, const clang::ASTContext& context,
                                 Overlays& overlays) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code);
  if (cast != nullptr && cast->getCastKind() == clang::CK_BitCast &&
      !cast->isInstantiationDependent() && cast->getType()->isPointerType()) {
    const clang::QualType type = context.getBaseElementType(cast->getType()->getPointeeType());
    if (type->isRecordType() && !type->isIncompleteType()) {
      const int64_t alignment = context.getTypeAlignInChars(type).getQuantity();
      int64_t& known =
          overlays.try_emplace(context.getTypeSizeInChars(type).getQuantity(), alignment)
              .first->second;
      if (known != alignment) {
        known = 1;
        return cast;
      }
    }
  }
  const clang::Stmt* unclear = nullptr;
  for (const clang::Stmt* part : code.children()) {
    if (const clang::Stmt* found =
            part != nullptr ? find_overlays(*part, context, overlays) : nullptr)
      unclear = found;
  }
  return unclear;
}

}  // namespace modcheck::plugin
