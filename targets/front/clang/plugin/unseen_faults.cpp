#include "targets/front/clang/plugin/unseen_faults.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/Builtins.h>

#include "targets/front/clang/plugin/build_dependence.h"
#include "targets/front/clang/plugin/casts.h"
#include "targets/front/clang/plugin/constants.h"

namespace modcheck::plugin {

namespace {

/// True for a member of a union, and for a part of one.
bool lies_in_union(const clang::Stmt* code) {
  const auto* value = llvm::dyn_cast_or_null<clang::Expr>(code);
  if (value == nullptr) return false;
  value = value->IgnoreParens();
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(value))
    return cast->isGLValue() && lies_in_union(cast->getSubExpr());
  if (const auto* element = llvm::dyn_cast<clang::ArraySubscriptExpr>(value)) {
    const clang::Expr* base = element->getBase()->IgnoreParenImpCasts();
    return base->getType()->isArrayType() && lies_in_union(base);
  }
  const auto is_of_union = [](const clang::ValueDecl* named) {
    const auto* field = llvm::dyn_cast<clang::FieldDecl>(named);
    return field != nullptr && field->getParent()->isUnion();
  };
  if (const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(value))
    return is_of_union(name->getDecl());
  const auto* member = llvm::dyn_cast<clang::MemberExpr>(value);
  if (member == nullptr) return false;
  return (is_of_union(member->getMemberDecl()) && member->isGLValue()) ||
         (!member->isArrow() && lies_in_union(member->getBase()));
}

constexpr auto kExposesUnion = "points to a member of a union, which may then be read for another";

/// True if the code does no more with its operands than read, write or select from them.
bool accesses_directly(const clang::Stmt& code, bool is_subscripted) {
  if (const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code))
    return is_subscripted || cast->getCastKind() != clang::CK_ArrayToPointerDecay;
  if (const auto* member = llvm::dyn_cast<clang::MemberExpr>(&code))
    return llvm::isa<clang::FieldDecl>(member->getMemberDecl());
  if (const auto* binary = llvm::dyn_cast<clang::BinaryOperator>(&code))
    return binary->isAssignmentOp();
  if (const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&code))
    return unary->isIncrementDecrementOp();
  return llvm::isa<clang::ParenExpr, clang::ArraySubscriptExpr, clang::UnaryExprOrTypeTraitExpr>(
      code);
}

/// One member may be read for another only through the union itself.
bool exposes_union_member(const clang::Stmt& code, bool is_subscripted) {
  return !accesses_directly(code, is_subscripted) && llvm::any_of(code.children(), lies_in_union);
}

/// It may come out with another type, or without its `const`.
bool is_pointer_in_union(const clang::Expr& code) {
  return code.getType()->isPointerType() && lies_in_union(&code);
}

constexpr auto kEndsLife = "ends an object's life by hand";

bool calls_destructor(const clang::Stmt& code) {
  const auto* call = llvm::dyn_cast<clang::CXXMemberCallExpr>(&code);
  return llvm::isa<clang::CXXPseudoDestructorExpr>(code) ||
         (call != nullptr &&
          llvm::isa_and_nonnull<clang::CXXDestructorDecl>(call->getMethodDecl()));
}

/// The old value is then gone, though it stays in the IR's memory.
bool ends_lifetime_in_place(const clang::Expr& code) {
  const auto* made = llvm::dyn_cast<clang::CXXNewExpr>(&code);
  return calls_destructor(code) || (made != nullptr && made->getNumPlacementArgs() > 0);
}

/// Clang drops `restrict` from all but parameters.
bool is_restricted_by_itself(const clang::Expr& code) {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&code);
  return code.getType().isRestrictQualified() &&
         (llvm::isa<clang::MemberExpr>(code) ||
          (name != nullptr && !llvm::isa<clang::ParmVarDecl>(name->getDecl())));
}

/// Clang emits nothing for a copy of one, so the pointer is never checked.
bool reaches_empty_object(const clang::Expr& code) {
  const auto* unary = llvm::dyn_cast<clang::UnaryOperator>(&code);
  const clang::CXXRecordDecl* record =
      unary != nullptr ? code.getType()->getAsCXXRecordDecl() : nullptr;
  return record != nullptr && record->hasDefinition() && record->isEmpty() &&
         unary->getOpcode() == clang::UO_Deref &&
         !llvm::isa<clang::CXXThisExpr>(unary->getSubExpr()->IgnoreParenCasts());
}

/// Clang's arithmetic takes the alignment for a power of two.
bool aligns_by_variable(const clang::Expr& code, const clang::ASTContext& context) {
  constexpr std::array<unsigned, 3> kAligners{clang::Builtin::BI__builtin_align_up,
                                              clang::Builtin::BI__builtin_align_down,
                                              clang::Builtin::BI__builtin_is_aligned};
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&code);
  return call != nullptr && llvm::is_contained(kAligners, call->getBuiltinCallee()) &&
         !call->getArg(1)->isEvaluatable(context);
}

/// Clang drops the arguments that the definition does not take.
bool calls_without_prototype(const clang::Expr& code) {
  const auto* call = llvm::dyn_cast<clang::CallExpr>(&code);
  if (call == nullptr) return false;
  const clang::QualType type = call->getCallee()->getType()->getPointeeType();
  if (type.isNull() || !type->isFunctionNoProtoType()) return false;
  const clang::FunctionDecl* callee = call->getDirectCallee();
  return call->getNumArgs() > 0 || callee == nullptr ||
         callee->getMostRecentDecl()->getNumParams() > 0;
}

/// True for the name of a function with a parameter such as `int v[static 4]`, or with a promise
/// about the pointer that it returns.
bool promises_about_pointer(const clang::Expr& code) {
  const auto* name = llvm::dyn_cast<clang::DeclRefExpr>(&code);
  const clang::FunctionDecl* function =
      name != nullptr ? name->getDecl()->getAsFunction() : nullptr;
  const auto has_length = [](const clang::ParmVarDecl* parameter) {
    const clang::ArrayType* array = parameter->getOriginalType()->getAsArrayTypeUnsafe();
    return array != nullptr && array->getSizeModifier() == clang::ArraySizeModifier::Static;
  };
  return function != nullptr &&
         llvm::any_of(function->redecls(), [&](const clang::FunctionDecl* declaration) {
           return llvm::any_of(declaration->parameters(), has_length) ||
                  llvm::any_of(declaration->attrs(),
                               llvm::IsaPred<clang::ReturnsNonNullAttr, clang::AllocSizeAttr,
                                             clang::AllocAlignAttr, clang::AssumeAlignedAttr>);
         });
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
  const char* fault_of(const clang::Expr& code) const {
    // The instances of a generic lambda are reached by their calls.
    if (code.isInstantiationDependent()) return nullptr;
    const auto* cast = llvm::dyn_cast<clang::CastExpr>(&code);
    if (const char* what = cast != nullptr ? fault_of_cast(*cast, context, rules) : nullptr)
      return what;
    if (is_pointer_in_union(code)) return "keeps a pointer in a union";
    if (ends_lifetime_in_place(code)) return kEndsLife;
    if (is_restricted_by_itself(code)) return "uses a restricted pointer that is no parameter";
    if (reaches_empty_object(code))
      return "follows a pointer to an empty class, which is not checked";
    if (aligns_by_variable(code, context)) return "aligns to what may be no power of two";
    if (calls_without_prototype(code)) return "calls a function that has no prototype";
    if (promises_about_pointer(code))
      return "calls a function whose promise about a pointer is not checked";
    return build_dependence(code, context);
  }

  std::optional<UnseenFault> find(const clang::Stmt& code, bool is_subscripted = false) const {
    const auto* expression = llvm::dyn_cast<clang::Expr>(&code);
    if (const char* what = expression != nullptr ? fault_of(*expression) : nullptr)
      return {{expression, what}};
    if (const char* what = exposure_of_constant(code, context)) return {{&code, what}};
    if (const clang::Expr* assumption = dropped_assumption(code, context))
      return {{assumption, "has an assumption that Clang does not check"}};
    if (rules.has_strict_aliasing && exposes_union_member(code, is_subscripted))
      return {{&code, kExposesUnion}};
    const bool subscripts = llvm::isa<clang::ArraySubscriptExpr>(code);
    for (const clang::Stmt* part : code.children()) {
      if (const auto found = part != nullptr ? find(*part, subscripts) : std::nullopt) return found;
    }
    return std::nullopt;
  }

  const clang::ASTContext& context;
  CastRules rules;
};

}  // namespace

std::optional<UnseenFault> find_unseen_fault(const clang::Stmt& code,
                                             const clang::ASTContext& context,
                                             const CastRules& rules) {
  if (rules.has_strict_aliasing && lies_in_union(&code)) return {{&code, kExposesUnion}};
  return Finder{context, rules}.find(code);
}

std::optional<UnseenFault> find_unseen_fault_in_library(const clang::Stmt& code) {
  if (calls_destructor(code)) return {{&code, kEndsLife}};
  for (const clang::Stmt* part : code.children()) {
    if (const auto found = part != nullptr ? find_unseen_fault_in_library(*part) : std::nullopt)
      return found;
  }
  return std::nullopt;
}

}  // namespace modcheck::plugin
