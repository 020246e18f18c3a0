#pragma once

#include <llvm/IR/IRBuilder.h>

namespace modcheck {

/// A shadow has its value's shape, with an i32 in each lane: the site that made the lane poison, or
/// 0.
llvm::Type* shadow_type(llvm::Type* type);

/// Arithmetic on shadows, emitted at the builder's position.
class Shadows {
 public:
  explicit Shadows(llvm::IRBuilderBase& builder) : builder_(builder) {}

  static llvm::Constant* clean(llvm::Type* value_type) {
    return llvm::Constant::getNullValue(shadow_type(value_type));
  }

  /// The shadow of a constant: `site` in each lane that is undef or poison.
  static llvm::Constant* of_constant(llvm::Constant* constant, llvm::Constant* site);

  /// Lane by lane, the first of two shadows that is not 0.
  llvm::Value* first(llvm::Value* x, llvm::Value* y) const;
  /// The first site in any lane, as one i32.
  llvm::Value* any(llvm::Value* shadow) const;
  /// The same sites for a value of another type. A lane that overlaps a poison lane is poison.
  llvm::Value* reshape(llvm::Value* shadow, llvm::Type* value_type) const;
  /// `site` in each lane where `condition` holds.
  llvm::Value* where(llvm::Value* condition, uint32_t site) const;

 private:
  llvm::IRBuilderBase& builder_;
};

}  // namespace modcheck
