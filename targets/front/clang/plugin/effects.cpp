#include "targets/front/clang/plugin/effects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace modcheck::plugin {

namespace {

using clang::Expr;
using clang::FunctionDecl;
using llvm::dyn_cast;

Place followed(Place place, llvm::ArrayRef<int64_t> steps) {
  if (place.root != nullptr) llvm::append_range(place.path, steps);
  return place;
}

}  // namespace

Place EffectAnalysis::pointee_of(const Expr& pointer, const FunctionDecl& function) {
  const Expr* bare = pointer.IgnoreParens();
  if (llvm::isa<clang::CXXThisExpr>(bare)) return {&function, {Place::kPointee, 0}};
  if (const auto* unary = dyn_cast<clang::UnaryOperator>(bare)) {
    if (unary->getOpcode() == clang::UO_AddrOf) return place_of(*unary->getSubExpr(), function);
    if (unary->isIncrementDecrementOp())
      return followed(place_of(*unary->getSubExpr(), function),
                      {Place::kPointee, Place::kAnyElement});
  }
  const auto* cast = dyn_cast<clang::CastExpr>(bare);
  if (cast == nullptr) return {};
  const Expr& operand = *cast->getSubExpr();
  switch (cast->getCastKind()) {
    case clang::CK_ArrayToPointerDecay: return followed(place_of(operand, function), {0});
    case clang::CK_LValueToRValue:
      return followed(place_of(operand, function), {Place::kPointee, 0});
    default: return operand.getType()->isPointerType() ? pointee_of(operand, function) : Place{};
  }
}

Place EffectAnalysis::place_of(const Expr& lvalue, const FunctionDecl& function) {
  const Expr* bare = lvalue.IgnoreParenNoopCasts(function.getASTContext());
  if (const auto* name = dyn_cast<clang::DeclRefExpr>(bare)) {
    const auto* binding = dyn_cast<clang::BindingDecl>(name->getDecl());
    if (binding != nullptr)
      return binding->getBinding() != nullptr ? place_of(*binding->getBinding(), function)
                                              : Place{};
    const Place place{name->getDecl()};
    return name->getDecl()->getType()->isReferenceType() ? followed(place, {Place::kPointee, 0})
                                                         : place;
  }
  if (const auto* member = dyn_cast<clang::MemberExpr>(bare)) {
    const auto* field = dyn_cast<clang::FieldDecl>(member->getMemberDecl());
    if (field == nullptr) return {member->getMemberDecl()};
    if (field->getType()->isReferenceType()) return {};
    return followed((member->isArrow() ? pointee_of : place_of)(*member->getBase(), function),
                    {field->getParent()->isUnion() ? Place::kAnyElement : field->getFieldIndex()});
  }
  if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(bare)) {
    if (!element->getBase()->getType()->isPointerType())
      return place_of(*element->getBase(), function);
    Place place = pointee_of(*element->getBase(), function);
    const auto index = element->getIdx()->getIntegerConstantExpr(function.getASTContext());
    if (!place.path.empty()) {
      const bool is_known = index && !index->isNegative() && place.path.back() == 0;
      place.path.back() = is_known ? index->getExtValue() : Place::kAnyElement;
    }
    return place;
  }
  if (const auto* binary = dyn_cast<clang::BinaryOperator>(bare)) {
    if (binary->isAssignmentOp()) return place_of(*binary->getLHS(), function);
    if (binary->isCommaOp()) return place_of(*binary->getRHS(), function);
  }
  const auto* unary = dyn_cast<clang::UnaryOperator>(bare);
  if (unary != nullptr && unary->isPrefix()) return place_of(*unary->getSubExpr(), function);
  const bool is_pointee = unary != nullptr && unary->getOpcode() == clang::UO_Deref;
  return is_pointee ? pointee_of(*unary->getSubExpr(), function) : Place{};
}

const Effects& EffectAnalysis::of_body(const FunctionDecl& callee) {
  const auto [entry, is_new] = by_function_.try_emplace(&callee);
  if (!is_new) return entry->second;
  Effects effects = of(*callee.getBody(), callee);
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&callee)) {
    for (const clang::CXXCtorInitializer* member : constructor->inits())
      effects.add(of(*member->getInit(), callee));
  }
  return entry->second = std::move(effects);
}

Effects EffectAnalysis::of_call(const FunctionDecl* callee, const Expr* object,
                                llvm::ArrayRef<const Expr*> arguments, const FunctionDecl& caller) {
  const auto target_of = [&](const Expr& argument, bool by_reference) {
    return (by_reference ? place_of : pointee_of)(argument, caller);
  };
  Effects effects;
  const FunctionDecl* definition = nullptr;
  if (callee == nullptr || !callee->hasBody(definition)) {
    if (callee != nullptr && callee->getBuiltinID() != 0 && callee->isInStdNamespace()) return {};
    for (const Expr* argument : arguments) {
      const clang::QualType type = argument->getType();
      if (!argument->isLValue() && !type->isPointerType()) continue;
      const bool is_const =
          (argument->isLValue() ? type : type->getPointeeType()).isConstQualified();
      (is_const ? effects.reads : effects.writes)
          .insert(target_of(*argument, argument->isLValue()));
    }
    return effects;
  }
  const Effects& inner = of_body(*definition);
  // The callee's own variables mean nothing here, and what its parameters point to has other names.
  const auto translate = [&](const Place& place, std::set<Place>& into) {
    const bool is_this = place.root == definition;
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(place.root);
    const bool is_local = variable != nullptr && variable->hasLocalStorage() &&
                          variable->getDeclContext() == definition;
    if (!is_this && !is_local) return void(into.insert(place));
    if (!place.is_behind_pointer() || (is_this && object == nullptr)) return;
    const auto* parameter = llvm::dyn_cast_or_null<clang::ParmVarDecl>(variable);
    const Expr* argument = object;
    if (!is_this) {
      const bool is_given = parameter != nullptr && place.path[0] == Place::kPointee &&
                            parameter->getFunctionScopeIndex() < arguments.size();
      argument = is_given ? arguments[parameter->getFunctionScopeIndex()] : nullptr;
    }
    if (argument == nullptr) return void(into.insert(Place{}));
    // A temporary that is bound to a reference is nobody else's.
    if (llvm::isa<clang::MaterializeTemporaryExpr>(argument->IgnoreImpCasts()) &&
        llvm::count(place.path, Place::kPointee) == 1)
      return;
    Place outer = target_of(*argument, argument->isGLValue());
    const bool is_moved = !is_this && inner.writes.contains({place.root});
    if (is_moved && !outer.path.empty()) outer.path.back() = Place::kAnyElement;
    if (place.path[1] != 0 && !outer.path.empty())
      outer.path.back() = outer.path.back() == 0 ? place.path[1] : Place::kAnyElement;
    into.insert(followed(outer, llvm::ArrayRef(place.path).drop_front(2)));
  };
  for (const Place& place : inner.reads) translate(place, effects.reads);
  for (const Place& place : inner.writes) translate(place, effects.writes);
  // Given only numbers, its pointers can lead to nothing of the caller's.
  const auto is_number = [](const Expr* argument) {
    return argument->getType()->isArithmeticType() &&
           (argument->isPRValue() || argument->getType().isConstQualified());
  };
  if (object == nullptr && llvm::all_of(arguments, is_number)) {
    effects.writes.erase(Place{});
    if (llvm::all_of(arguments, std::mem_fn(&Expr::isPRValue))) effects.reads.erase(Place{});
  }
  return effects;
}

const Effects& EffectAnalysis::of(const clang::Stmt& code, const FunctionDecl& function) {
  const auto [entry, is_new] = by_code_.try_emplace(&code);
  // Neither an operand of `sizeof` nor the body of a lambda is evaluated here.
  if (!is_new || llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::LambdaExpr>(code))
    return entry->second;
  Effects effects;
  for (const clang::Stmt* part : code.children()) {
    if (part != nullptr) effects.add(of(*part, function));
  }
  const auto* cast = dyn_cast<clang::CastExpr>(&code);
  const auto* unary = dyn_cast<clang::UnaryOperator>(&code);
  const auto* binary = dyn_cast<clang::BinaryOperator>(&code);
  if (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue) {
    effects.reads.insert(place_of(*cast->getSubExpr(), function));
  } else if (unary != nullptr && unary->isIncrementDecrementOp()) {
    effects.writes.insert(place_of(*unary->getSubExpr(), function));
  } else if (binary != nullptr && binary->isAssignmentOp()) {
    effects.writes.insert(place_of(*binary->getLHS(), function));
  } else if (const auto* made = dyn_cast<clang::CXXConstructExpr>(&code)) {
    effects.add(
        of_call(made->getConstructor(), nullptr, {made->getArgs(), made->getNumArgs()}, function));
  } else if (const auto* call = dyn_cast<clang::CallExpr>(&code)) {
    llvm::ArrayRef<const Expr*> arguments(call->getArgs(), call->getNumArgs());
    const Expr* object = nullptr;
    if (const auto* member = dyn_cast<clang::CXXMemberCallExpr>(call)) {
      object = member->getImplicitObjectArgument();
    } else if (llvm::isa<clang::CXXOperatorCallExpr>(call) &&
               llvm::isa_and_nonnull<clang::CXXMethodDecl>(call->getDirectCallee())) {
      object = arguments.front();
      arguments = arguments.drop_front();
    }
    effects.add(of_call(call->getDirectCallee(), object, arguments, function));
  }
  return entry->second = std::move(effects);
}

}  // namespace modcheck::plugin
