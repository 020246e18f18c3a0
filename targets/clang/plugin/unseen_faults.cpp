#include "targets/clang/plugin/unseen_faults.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>

#include "targets/clang/plugin/build_dependence.h"
#include "targets/clang/plugin/casts.h"

namespace modcheck::plugin {

namespace {

using clang::QualType;

/// One member may be read for another only through the union itself.
bool exposes_union_member(const clang::Stmt& code) {
  const auto is_member = [](const clang::Stmt* part) {
    const auto* value = llvm::dyn_cast_or_null<clang::Expr>(part);
    for (const clang::CastExpr* cast = nullptr;
         (cast = llvm::dyn_cast_or_null<clang::CastExpr>(value)) != nullptr &&
         cast->getCastKind() == clang::CK_NoOp;)
      value = cast->getSubExpr();
    const auto* member =
        llvm::dyn_cast_or_null<clang::MemberExpr>(value != nullptr ? value->IgnoreParens() : value);
    const auto* field =
        member != nullptr ? llvm::dyn_cast<clang::FieldDecl>(member->getMemberDecl()) : nullptr;
    return field != nullptr && field->getParent()->isUnion() && member->isGLValue();
  };
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&code);
  return (llvm::isa<clang::CallExpr, clang::CXXConstructExpr, clang::DeclStmt>(code) ||
          (unary != nullptr && unary->getOpcode() == clang::UO_AddrOf)) &&
         llvm::any_of(code.children(), is_member);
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
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code);
    if (const char* what =
            cast != nullptr ? fault_of_cast(*cast, context, has_strict_aliasing) : nullptr)
      return what;
    const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&code);
    if (binary != nullptr && may_outlive_unmarked(*binary, has_labels))
      return "may use an object after its block";
    if (!is_subscripted && points_into_inner_array(code, context))
      return "may use a pointer past an array that is part of a larger object";
    if (ends_lifetime_in_place(code)) return "ends an object's life by hand";
    if (is_restricted_by_itself(code)) return "uses a restricted pointer that is no parameter";
    return build_dependence(code, context);
  }

  std::optional<UnseenFault> find(const clang::Stmt& code, bool is_subscripted = false) const {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&code);
    if (const char* what = expression != nullptr ? fault_of(*expression, is_subscripted) : nullptr)
      return {{expression, what}};
    if (const clang::Expr* assumption = dropped_assumption(code, context))
      return {{assumption, "has an assumption that Clang does not check"}};
    if (has_strict_aliasing && exposes_union_member(code))
      return {{&code, "points to a member of a union, which may then be read for another"}};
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
