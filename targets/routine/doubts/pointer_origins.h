#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Function.h>

#include <map>
#include <optional>
#include <vector>

namespace modcheck {

/// A place that a pointer may point to.
struct Origin {
  /// A variable, a global or an argument of the root. Null stands for any place.
  const llvm::Value* object = nullptr;
  std::optional<int64_t> offset = 0;
  /// Set if arithmetic may have taken it out of one member or row, and into another.
  bool may_leave_part = false;
  /// Set if memory held it that may outlive a block of the object's own function.
  bool is_kept = false;
};

/// Follows pointers back through the variables and calls of one function and its callees, whatever
/// the path.
class PointerOrigins {
 public:
  explicit PointerOrigins(const llvm::Function& root);

  std::vector<Origin> of(const llvm::Value* pointer) const;
  /// What the calls pass. Null stands for any value.
  std::vector<const llvm::Value*> operands_for(const llvm::Argument& argument) const;

 private:
  /// Empty where the value is itself an object.
  std::vector<const llvm::Value*> sources_of(const llvm::Value& pointer) const;
  void settle_loads();

  const llvm::Function& root_;
  llvm::SetVector<const llvm::Constant*> reached_;
  /// What a pointer may be that is read from memory which other pointers reach.
  std::vector<const llvm::Value*> escaped_;
  /// For such a read, the ones among them that it may give, where that is known.
  std::map<const llvm::Value*, llvm::SmallSetVector<const llvm::Value*, 2>> loaded_;
};

/// True for a variable that is only ever read and written by name.
bool is_plain_variable(const llvm::Value* address);
bool may_hold_pointer(const llvm::Argument& argument);

}  // namespace modcheck
