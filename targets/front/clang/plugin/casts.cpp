#include "targets/front/clang/plugin/casts.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>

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

/// True if an object of the outer type is one of the inner type, or starts with one.
bool holds(QualType outer, QualType inner, const clang::ASTContext& context) {
  const auto plain = [&](QualType type) {
    type = context.getBaseElementType(type).getCanonicalType().getUnqualifiedType();
    if (const auto* vector = type->getAs<clang::VectorType>()) type = vector->getElementType();
    if (type->isPointerType()) return QualType(context.VoidPtrTy);
    return type->isSignedIntegerType() && type->isBuiltinType()
               ? context.getCorrespondingUnsignedType(type)
               : type;
  };
  if (plain(outer) == plain(inner)) return true;
  const clang::RecordDecl* record = plain(outer)->getAsRecordDecl();
  if (record == nullptr) return false;
  const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
  if (derived != nullptr && derived->getNumBases() > 0)
    return holds(derived->bases_begin()->getType(), inner, context);
  return !record->isUnion() && !record->field_empty() &&
         holds(record->field_begin()->getType(), inner, context);
}

/// A cast that views an object of one type as one of another.
struct View {
  QualType from, to;
};

std::optional<View> view_of(const clang::CastExpr& cast) {
  const bool is_reference = cast.getCastKind() == clang::CK_LValueBitCast;
  if (!is_reference && !cast.getType()->isPointerType()) return std::nullopt;
  if (llvm::isa<clang::ImplicitCastExpr>(cast) && cast.getCastKind() != clang::CK_BitCast)
    return std::nullopt;
  if (cast.getCastKind() == clang::CK_BaseToDerived) return std::nullopt;
  // A pointer may go by way of `void*` or `char*`.
  const clang::Expr* source = cast.getSubExpr()->IgnoreParens();
  while (llvm::isa<clang::CastExpr>(source) && !is_reference &&
         llvm::cast<clang::CastExpr>(source)->getSubExpr()->getType()->isPointerType())
    source = llvm::cast<clang::CastExpr>(source)->getSubExpr()->IgnoreParens();
  const View view{is_reference ? source->getType() : source->getType()->getPointeeType(),
                  is_reference ? cast.getType() : cast.getType()->getPointeeType()};
  const auto is_object = [](QualType type) {
    return !type.isNull() && type->isObjectType() && !type->isIncompleteType();
  };
  return is_object(view.from) && is_object(view.to) ? std::optional(view) : std::nullopt;
}

bool is_pun(const View& view, const clang::ASTContext& context) {
  return !may_alias_anything(view.to) && !holds(view.from, view.to, context);
}

/// Where Clang can tell that such an access is misaligned, it emits one that needs no alignment.
bool needs_more_alignment(const View& view, const clang::ASTContext& context) {
  return context.getTypeAlign(view.to) > context.getTypeAlign(view.from);
}

/// Clang knows nothing of what a pointer variable or a function's result points to, so an access
/// through its cast asks for the new type's alignment.
bool is_checked_at_access(const clang::CastExpr& cast) {
  if (!llvm::isa<clang::ExplicitCastExpr>(cast) || cast.isGLValue()) return false;
  for (const clang::Expr* source = cast.getSubExpr();;) {
    source = source->IgnoreParens();
    const auto* inner = llvm::dyn_cast<clang::CastExpr>(source);
    const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(source);
    const auto* sum = llvm::dyn_cast<clang::BinaryOperator>(source);
    if (inner != nullptr && inner->getCastKind() == clang::CK_LValueToRValue) return true;
    if (const auto* call = llvm::dyn_cast<clang::CallExpr>(source))
      return call->isPRValue() && call->getType()->isPointerType() && call->getBuiltinCallee() == 0;
    if (inner != nullptr) {
      source = inner->getSubExpr();
    } else if (unary != nullptr &&
               (unary->getOpcode() == clang::UO_AddrOf || unary->getOpcode() == clang::UO_Deref)) {
      source = unary->getSubExpr();
    } else if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(source)) {
      source = element->getBase();
    } else if (sum != nullptr && sum->isAdditiveOp()) {
      source = sum->getLHS()->getType()->isPointerType() ? sum->getLHS() : sum->getRHS();
    } else {
      return false;
    }
  }
}

/// Where the pointer came from, and so what it may point to, is not seen.
bool restores_erased_type(const clang::CastExpr& cast) {
  const clang::Expr* source = cast.getSubExpr()->IgnoreParenCasts();
  return cast.getCastKind() == clang::CK_BitCast && source->getType()->isVoidPointerType() &&
         cast.getType()->isPointerType() && !cast.getType()->isVoidPointerType() &&
         !may_alias_anything(cast.getType()->getPointeeType());
}

/// Whether the object itself has the qualifier is not seen.
bool drops(const clang::CastExpr& cast, unsigned qualifier) {
  const auto seen = [&](const clang::Expr* code) {
    return cast.isGLValue() ? code->getType() : code->getType()->getPointeeType();
  };
  const QualType from = seen(cast.getSubExpr());
  const QualType to = seen(&cast);
  return !from.isNull() && !to.isNull() &&
         (from.getCVRQualifiers() & ~to.getCVRQualifiers() & qualifier) != 0 &&
         !cast.getType()->isArrayType() &&
         (cast.getCastKind() == clang::CK_NoOp || cast.getCastKind() == clang::CK_BitCast ||
          cast.getCastKind() == clang::CK_LValueBitCast);
}

bool retypes_function(const clang::CastExpr& cast) {
  return (cast.getCastKind() == clang::CK_BitCast && cast.getType()->isFunctionPointerType()) ||
         (cast.getCastKind() == clang::CK_LValueBitCast && cast.getType()->isFunctionType()) ||
         cast.getCastKind() == clang::CK_ReinterpretMemberPointer;
}

/// The curiously recurring template names its own derived class, and other bases may have none.
bool may_miss_derived(const clang::CastExpr& cast) {
  if (cast.getCastKind() != clang::CK_BaseToDerived) return false;
  const QualType base = cast.getSubExpr()->getType();
  return !llvm::isa<clang::ClassTemplateSpecializationDecl>(
      base->isPointerType() ? base->getPointeeCXXRecordDecl() : base->getAsCXXRecordDecl());
}

bool may_leave_enumeration(const clang::CastExpr& cast, const clang::ASTContext& context) {
  const auto* type = cast.getType()->getAs<clang::EnumType>();
  return context.getLangOpts().CPlusPlus && type != nullptr && !type->getDecl()->isFixed() &&
         (cast.getCastKind() == clang::CK_IntegralCast ||
          cast.getCastKind() == clang::CK_FloatingToIntegral) &&
         !cast.isEvaluatable(context);
}

}  // namespace

const char* fault_of_cast(const clang::CastExpr& cast, const clang::ASTContext& context,
                          const CastRules& rules) {
  // The SDKs' own headers cast freely.
  const bool is_on_cpu = !context.getLangOpts().CUDA && !context.getLangOpts().OpenCL;
  const std::optional<View> view = view_of(cast);
  if (view && rules.has_strict_aliasing && is_pun(*view, context))
    return "uses an object through a pointer of another type, which only "
           "-fno-strict-aliasing defines";
  if (view && needs_more_alignment(*view, context) &&
      !(rules.is_kernel && is_checked_at_access(cast)))
    return "casts a pointer to a type for which it may be misaligned";
  if (is_on_cpu && restores_erased_type(cast))
    return "gives a `void*` a type that its object may not have";
  if (drops(cast, clang::Qualifiers::Const)) return "may change a constant";
  if (drops(cast, clang::Qualifiers::Volatile)) return "may use a volatile object as a plain one";
  if (retypes_function(cast)) return "may use a function or member as one of another type";
  if (may_miss_derived(cast)) return "casts to a derived class that its object may not have";
  return may_leave_enumeration(cast, context) ? "may give an enum a value outside its range"
                                              : nullptr;
}

}  // namespace modcheck::plugin
