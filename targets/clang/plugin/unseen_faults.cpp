#include "targets/clang/plugin/unseen_faults.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include "targets/clang/plugin/build_dependence.h"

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

/// True if an object of the outer type is one of the inner type, or has one as a part.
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
  const auto part_holds = [&](QualType part) { return holds(part, inner, context); };
  const auto* derived = llvm::dyn_cast<clang::CXXRecordDecl>(record);
  return llvm::any_of(
             record->fields(),
             [&](const clang::FieldDecl* field) { return part_holds(field->getType()); }) ||
         (derived != nullptr && llvm::any_of(derived->bases(), [&](const auto& base) {
            return part_holds(base.getType());
          }));
}

/// A cast that views an object of one type as one of another.
struct View {
  QualType from, to;
};

std::optional<View> view_of(const clang::ExplicitCastExpr& cast) {
  const bool is_reference = cast.getCastKind() == clang::CK_LValueBitCast;
  if (!is_reference && !cast.getType()->isPointerType()) return std::nullopt;
  if (cast.getCastKind() == clang::CK_BaseToDerived) return std::nullopt;
  // A pointer may go by way of `void*` or `char*`.
  const clang::Expr* source = cast.getSubExpr()->IgnoreParens();
  while (llvm::isa<clang::CastExpr>(source) && !is_reference &&
         llvm::cast<clang::CastExpr>(source)->getSubExpr()->getType()->isPointerType())
    source = llvm::cast<clang::CastExpr>(source)->getSubExpr()->IgnoreParens();
  const View view{is_reference ? source->getType() : source->getType()->getPointeeType(),
                  cast.getTypeAsWritten()->getPointeeType()};
  const auto is_object = [](QualType type) {
    return !type.isNull() && type->isObjectType() && !type->isIncompleteType();
  };
  return is_object(view.from) && is_object(view.to) ? std::optional(view) : std::nullopt;
}

bool is_pun(const View& view, const clang::ASTContext& context) {
  return !may_alias_anything(view.to) && !holds(view.from, view.to, context) &&
         !holds(view.to, view.from, context);
}

/// Where Clang can tell that such an access is misaligned, it emits one that needs no alignment.
bool needs_more_alignment(const View& view, const clang::ASTContext& context) {
  return context.getTypeAlign(view.to) > context.getTypeAlign(view.from);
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

bool has_label(const clang::Stmt* code) {
  return code != nullptr && (llvm::isa<clang::LabelStmt, clang::SwitchCase>(code) ||
                             llvm::any_of(code->children(), has_label));
}

/// Clang marks no end to the life of a compound literal, nor of a variable that a jump may pass.
bool may_outlive_unmarked(const clang::BinaryOperator& assignment, bool has_labels) {
  if (!assignment.isAssignmentOp() || !assignment.getType()->isPointerType()) return false;
  const clang::Expr* object = object_of(assignment.getRHS());
  const auto* name = llvm::dyn_cast_or_null<clang::DeclRefExpr>(object);
  const auto* variable =
      name != nullptr ? llvm::dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  return llvm::isa_and_nonnull<clang::CompoundLiteralExpr>(object) ||
         (has_labels && variable != nullptr && variable->isLocalVarDecl() &&
          variable->hasLocalStorage());
}

/// The IR holds an access to the whole object, and not to the array that its pointer came from.
bool points_into_inner_array(const clang::Expr& code, const clang::ASTContext& context) {
  const clang::Expr* pointer = &code;
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&code);
  if (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf) {
    const auto* element =
        llvm::dyn_cast<clang::ArraySubscriptExpr>(unary->getSubExpr()->IgnoreParens());
    if (element != nullptr) pointer = element->getBase();
  }
  const auto* decay = llvm::dyn_cast<clang::CastExpr>(pointer);
  if (decay == nullptr || decay->getCastKind() != clang::CK_ArrayToPointerDecay) return false;
  const clang::Expr* array = decay->getSubExpr()->IgnoreParens();
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(array);
  if (member == nullptr) return llvm::isa<clang::ArraySubscriptExpr>(array);
  const QualType base = member->getBase()->getType();
  return llvm::isa<clang::FieldDecl>(member->getMemberDecl()) &&
         context.getTypeSize(array->getType()) <
             context.getTypeSize(member->isArrow() ? base->getPointeeType() : base);
}

/// The old value is then gone, though it stays in the IR's memory.
bool ends_lifetime_in_place(const clang::Expr& code) {
  const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&code);
  const auto* made = llvm::dyn_cast<clang::CXXNewExpr>(&code);
  return llvm::isa<clang::CXXPseudoDestructorExpr>(code) ||
         (made != nullptr && made->getNumPlacementArgs() > 0) ||
         (call != nullptr &&
          llvm::isa_and_nonnull<clang::CXXDestructorDecl>(call->getMethodDecl()));
}

bool may_leave_enumeration(const clang::Expr& code, const clang::ASTContext& context) {
  const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code);
  const auto* type = cast != nullptr ? cast->getType()->getAs<clang::EnumType>() : nullptr;
  return context.getLangOpts().CPlusPlus && type != nullptr && !type->getDecl()->isFixed() &&
         (cast->getCastKind() == clang::CK_IntegralCast ||
          cast->getCastKind() == clang::CK_FloatingToIntegral) &&
         !cast->isEvaluatable(context);
}

/// Clang drops `restrict` from all but parameters.
bool is_restricted_by_itself(const clang::Expr& code) {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&code);
  return code.getType().isRestrictQualified() &&
         (llvm::isa<clang::MemberExpr>(code) ||
          (name != nullptr && !llvm::isa<clang::ParmVarDecl>(name->getDecl())));
}

/// Clang drops an assumption that may have side effects, such as any call.
const clang::Expr* dropped_assumption(const clang::Stmt& code, const clang::ASTContext& context) {
  const auto* statement = llvm::dyn_cast<clang::AttributedStmt>(&code);
  if (statement == nullptr) return nullptr;
  for (const clang::Attr* attribute : statement->getAttrs()) {
    const auto* assumption = llvm::dyn_cast<clang::CXXAssumeAttr>(attribute);
    if (assumption != nullptr && assumption->getAssumption()->HasSideEffects(context))
      return assumption->getAssumption();
  }
  return nullptr;
}

struct Finder {
  const char* fault_of(const clang::Expr& code, bool is_subscripted) const {
    if (const auto* cast = llvm::dyn_cast<clang::ExplicitCastExpr>(&code)) {
      const std::optional<View> view = view_of(*cast);
      if (view && has_strict_aliasing && is_pun(*view, context))
        return "uses an object through a pointer of another type, which only "
               "-fno-strict-aliasing defines";
      if (view && needs_more_alignment(*view, context))
        return "casts a pointer to a type for which it may be misaligned";
      if (unlocks_constant(*cast, context)) return "may change a constant";
    }
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&code);
    if (binary != nullptr && may_outlive_unmarked(*binary, has_labels))
      return "may use an object after its block";
    if (!is_subscripted && points_into_inner_array(code, context))
      return "may use a pointer past an array that is part of a larger object";
    if (ends_lifetime_in_place(code)) return "ends an object's life by hand";
    if (may_leave_enumeration(code, context)) return "may give an enum a value outside its range";
    if (is_restricted_by_itself(code)) return "uses a restricted pointer that is no parameter";
    return build_dependence(code, context);
  }

  std::optional<UnseenFault> find(const clang::Stmt& code, bool is_subscripted = false) const {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&code);
    if (const char* what = expression != nullptr ? fault_of(*expression, is_subscripted) : nullptr)
      return {{expression, what}};
    if (const clang::Expr* assumption = dropped_assumption(code, context))
      return {{assumption, "has an assumption that Clang does not check"}};
    const bool subscripts = llvm::isa<clang::ArraySubscriptExpr>(code);
    for (const clang::Stmt* part : code.children()) {
      if (const auto found = part != nullptr ? find(*part, subscripts) : std::nullopt) return found;
    }
    return std::nullopt;
  }

  const clang::ASTContext& context;
  bool has_strict_aliasing;
  bool has_labels;
};

}  // namespace

std::optional<UnseenFault> find_unseen_fault(const clang::Stmt& code,
                                             const clang::ASTContext& context,
                                             bool has_strict_aliasing) {
  return Finder{context, has_strict_aliasing, has_label(&code)}.find(code);
}

}  // namespace modcheck::plugin
