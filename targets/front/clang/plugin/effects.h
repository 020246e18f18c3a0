#pragma once

#include <clang/AST/Expr.h>

#include <map>
#include <set>
#include <vector>

namespace modcheck::plugin {

/// Some memory: a variable, and the members, elements and pointers that lead from it.
struct Place {
  static constexpr int64_t kAnyElement = -1;
  static constexpr int64_t kPointee = -2;

  /// A variable, or a method for its `this`. Null where it is not known.
  const clang::ValueDecl* root = nullptr;
  std::vector<int64_t> path;

  bool is_behind_pointer() const { return root == nullptr || llvm::is_contained(path, kPointee); }
  auto operator<=>(const Place&) const = default;
};

struct Effects {
  std::set<Place> reads;
  std::set<Place> writes;

  void add(const Effects& other) {
    reads.insert(other.reads.begin(), other.reads.end());
    writes.insert(other.writes.begin(), other.writes.end());
  }
};

/// What evaluating a piece of code may read and write, in its callees too.
class EffectAnalysis {
 public:
  /// `code` is a part of `function`.
  const Effects& of(const clang::Stmt& code, const clang::FunctionDecl& function);
  static Place place_of(const clang::Expr& lvalue, const clang::FunctionDecl& function);

 private:
  static Place pointee_of(const clang::Expr& pointer, const clang::FunctionDecl& function);
  const Effects& of_body(const clang::FunctionDecl& callee);
  Effects of_call(const clang::FunctionDecl* callee, const clang::Expr* object,
                  llvm::ArrayRef<const clang::Expr*> arguments, const clang::FunctionDecl& caller);

  std::map<const clang::Stmt*, Effects> by_code_;
  std::map<const clang::FunctionDecl*, Effects> by_function_;
};

}  // namespace modcheck::plugin
