#include "targets/front/clang/plugin/evaluation_order.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>

namespace modcheck::plugin {

namespace {

using clang::Expr;
using llvm::dyn_cast;

enum class Overlap : uint8_t { None, Possible, Certain };

bool has_call(const clang::Stmt& code) {
  return llvm::isa<clang::CallExpr>(code) ||
         llvm::any_of(code.children(),
                      [](const clang::Stmt* part) { return part != nullptr && has_call(*part); });
}

class OrderChecker {
 public:
  OrderChecker(const clang::FunctionDecl& function, EffectAnalysis& effects,
               llvm::json::Array& found)
      : function_(function), language_(function.getLangOpts()), effects_(effects), found_(found) {}

  void run() {
    std::vector<const clang::Stmt*> parts{function_.getBody()};
    if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function_)) {
      for (const clang::CXXCtorInitializer* member : constructor->inits())
        parts.push_back(member->getInit());
    }
    for (const clang::Stmt* part : parts) find_addressed(*part, nullptr);
    for (const clang::Stmt* part : parts) visit(*part);
  }

 private:
  /// Notes the variables that are used other than by a plain read or assignment.
  void find_addressed(const clang::Stmt& code, const clang::Stmt* parent) {
    if (const auto* name = dyn_cast<clang::DeclRefExpr>(&code)) {
      const auto* cast = llvm::dyn_cast_or_null<clang::CastExpr>(parent);
      const auto* unary = llvm::dyn_cast_or_null<clang::UnaryOperator>(parent);
      const auto* binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(parent);
      const bool is_plain = (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue) ||
                            (unary != nullptr && unary->isIncrementDecrementOp()) ||
                            (binary != nullptr && binary->isAssignmentOp());
      if (!is_plain) addressed_.insert(name->getDecl());
    }
    for (const clang::Stmt* part : code.children()) {
      if (part != nullptr)
        find_addressed(*part, llvm::isa<clang::ParenExpr>(code) ? parent : &code);
    }
  }

  bool may_be_pointed_to(const Place& place) const {
    const auto* variable = llvm::dyn_cast_or_null<clang::VarDecl>(place.root);
    if (place.is_behind_pointer() || variable == nullptr) return true;
    return !variable->getType().isConstQualified() &&
           (!variable->hasLocalStorage() || addressed_.contains(variable));
  }

  Overlap overlap(const Place& x, const Place& y) const {
    const auto depth = [](const Place& place) { return llvm::count(place.path, Place::kPointee); };
    if (x.root == nullptr || x.root != y.root) {
      const bool may_alias = (x.is_behind_pointer() && may_be_pointed_to(y)) ||
                             (y.is_behind_pointer() && may_be_pointed_to(x));
      return may_alias ? Overlap::Possible : Overlap::None;
    }
    if (depth(x) != depth(y)) return Overlap::None;
    Overlap result = Overlap::Certain;
    for (const auto [one, other] : llvm::zip(x.path, y.path)) {
      if (one == Place::kAnyElement || other == Place::kAnyElement) {
        result = Overlap::Possible;
      } else if (one != other) {
        return depth(x) > 1 ? Overlap::Possible : Overlap::None;
      }
    }
    return result;
  }

  void compare(const Expr& writer, const std::set<Place>& writes, const Effects& other) {
    Overlap worst = Overlap::None;
    std::string name = "memory";
    for (const Place& written : writes) {
      for (const Place& used : llvm::concat<const Place>(other.reads, other.writes)) {
        Overlap here = overlap(written, used);
        // Two calls that both update a flag or a count are defined, and often agree in any order.
        if (other.writes.contains(used) && has_call(writer))
          here = std::min(here, Overlap::Possible);
        if (here > worst && llvm::isa_and_nonnull<clang::VarDecl>(written.root))
          name = "`" + written.root->getNameAsString() + "`";
        worst = std::max(worst, here);
      }
    }
    if (worst == Overlap::None) return;
    const clang::SourceManager& sources = function_.getASTContext().getSourceManager();
    const clang::CharSourceRange range = sources.getExpansionRange(writer.getSourceRange());
    const clang::PresumedLoc begin = sources.getPresumedLoc(range.getBegin());
    const clang::PresumedLoc end = sources.getPresumedLoc(range.getEnd());
    if (begin.isInvalid() || end.isInvalid()) return;
    found_.push_back(llvm::json::Object{{"name", name},
                                        {"is_certain", worst == Overlap::Certain},
                                        {"file", std::string(begin.getFilename())},
                                        {"begin", {begin.getLine(), begin.getColumn()}},
                                        {"end", {end.getLine(), end.getColumn()}}});
  }

  /// C++17 gave these operators an order, overloaded or not.
  bool is_ordered(clang::OverloadedOperatorKind kind) const {
    return language_.CPlusPlus17 &&
           (clang::CXXOperatorCallExpr::isAssignmentOp(kind) ||
            llvm::is_contained({clang::OO_LessLess, clang::OO_GreaterGreater, clang::OO_Subscript,
                                clang::OO_Comma, clang::OO_AmpAmp, clang::OO_PipePipe},
                               kind));
  }

  std::vector<const Expr*> unordered_operands(const clang::Stmt& code) const {
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(&code)) {
      if (binary->isLogicalOp() || binary->isCommaOp() ||
          is_ordered(clang::BinaryOperator::getOverloadedOperator(binary->getOpcode())))
        return {};
      return {binary->getLHS(), binary->getRHS()};
    }
    if (const auto* element = dyn_cast<clang::ArraySubscriptExpr>(&code)) {
      if (!is_ordered(clang::OO_Subscript)) return {element->getLHS(), element->getRHS()};
    } else if (const auto* call = dyn_cast<clang::CallExpr>(&code)) {
      const auto* overloaded = dyn_cast<clang::CXXOperatorCallExpr>(call);
      if (overloaded != nullptr && is_ordered(overloaded->getOperator())) return {};
      std::vector<const Expr*> operands(call->getArgs(), call->getArgs() + call->getNumArgs());
      if (!language_.CPlusPlus17) operands.push_back(call->getCallee());
      return operands;
    } else if (const auto* made = dyn_cast<clang::CXXConstructExpr>(&code)) {
      if (!made->isListInitialization())
        return {made->getArgs(), made->getArgs() + made->getNumArgs()};
    } else if (const auto* list = dyn_cast<clang::InitListExpr>(&code)) {
      if (!language_.CPlusPlus) return {list->inits().begin(), list->inits().end()};
    }
    return {};
  }

  /// The changes that may still be under way when the value of `code` is known, as in `a++ + 1`.
  void add_pending_writes(const clang::Stmt& code, std::set<Place>& writes) const {
    const auto* unary = dyn_cast<clang::UnaryOperator>(&code);
    const auto* binary = dyn_cast<clang::BinaryOperator>(&code);
    if (llvm::isa<clang::CallExpr, clang::StmtExpr, clang::UnaryExprOrTypeTraitExpr>(code)) return;
    if (unary != nullptr &&
        (language_.CPlusPlus ? unary->isPostfix() : unary->isIncrementDecrementOp()))
      writes.insert(EffectAnalysis::place_of(*unary->getSubExpr(), function_));
    if (binary != nullptr && binary->isAssignmentOp() && !language_.CPlusPlus)
      writes.insert(EffectAnalysis::place_of(*binary->getLHS(), function_));
    const bool first_is_finished =
        llvm::isa<clang::AbstractConditionalOperator>(code) ||
        (binary != nullptr && (binary->isLogicalOp() || binary->isCommaOp()));
    for (const clang::Stmt* part : llvm::drop_begin(code.children(), first_is_finished ? 1 : 0)) {
      if (part != nullptr) add_pending_writes(*part, writes);
    }
  }

  void visit(const clang::Stmt& code) {
    if (llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::LambdaExpr>(code)) return;
    for (const clang::Stmt* part : code.children()) {
      if (part != nullptr) visit(*part);
    }
    const std::vector<const Expr*> operands = unordered_operands(code);
    for (const Expr* writer : operands) {
      if (writer == nullptr || effects_.of(*writer, function_).writes.empty()) continue;
      for (const Expr* other : operands) {
        if (other != nullptr && other != writer)
          compare(*writer, effects_.of(*writer, function_).writes, effects_.of(*other, function_));
      }
    }
    const auto* assignment = dyn_cast<clang::BinaryOperator>(&code);
    if (operands.empty() || assignment == nullptr || !assignment->isAssignmentOp()) return;
    std::set<Place> writes;
    add_pending_writes(*assignment->getRHS(), writes);
    if (assignment->isCompoundAssignmentOp())
      writes = effects_.of(*assignment->getRHS(), function_).writes;
    compare(*assignment->getRHS(), writes,
            {.reads = {EffectAnalysis::place_of(*assignment->getLHS(), function_)}});
  }

  const clang::FunctionDecl& function_;
  const clang::LangOptions& language_;
  EffectAnalysis& effects_;
  llvm::json::Array& found_;
  std::set<const clang::ValueDecl*> addressed_;
};

}  // namespace

void find_unsequenced(const clang::FunctionDecl& function, EffectAnalysis& effects,
                      llvm::json::Array& found) {
  OrderChecker(function, effects, found).run();
}

}  // namespace modcheck::plugin
