#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <string_view>
#include <vector>

#include "oracle/contract.h"
#include "oracle/formula/builder.h"
#include "oracle/site.h"
#include "targets/front/spirv/spirv_module.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {

constexpr auto kBadIndex = "an index out of bounds";

/// A scalar, and the site that made it undefined, or 0.
struct SpirvScalar {
  llvm::Value* bits = nullptr;
  llvm::Value* poison = nullptr;
};

/// A value with composites flattened. For a pointer, the scalars are its access chain.
struct SpirvValue {
  std::vector<SpirvScalar> scalars;
  /// The variable that a pointer points into, or 0.
  SpirvId variable = 0;
};

/// The function in the common form that a shader is being translated into.
class SpirvCode {
 public:
  enum class Faults : uint8_t {
    /// A run stops where the shader is undefined.
    Stop,
    /// It goes on, and poison is a truth value that names no site.
    Pass,
  };

  SpirvCode(const SpirvModule& module, Env env, llvm::Function& function, SiteTable& sites,
            Faults faults);
  SpirvCode(const SpirvCode&) = delete;
  SpirvCode& operator=(const SpirvCode&) = delete;

  /// Throws Unmodelled once the code is too large.
  void count_work();
  /// The same, and gives what follows the place of this instruction.
  void begin(const SpirvInstruction& instruction);
  llvm::BasicBlock* add_block();
  /// A variable that `finish` turns into a register.
  llvm::AllocaInst* add_slot(llvm::Type* type);
  /// Removes the slots, the poison that cannot arise, and all that has no effect.
  void finish();

  /// Of a scalar type. Throws Unmodelled for any other.
  llvm::Type* type_of(SpirvId type);
  llvm::Value* number(SpirvId type, Bits bits);
  llvm::Value* site(Hazard hazard, std::string_view cause, const SpirvInstruction& where);
  llvm::Constant* clean() { return llvm::Constant::getNullValue(poison_type_); }
  SpirvScalar defined(llvm::Value* bits) { return {bits, clean()}; }
  /// The first of two poisons that is not clean.
  llvm::Value* first(llvm::Value* x, llvm::Value* y);
  llvm::Value* select(llvm::Value* condition, llvm::Value* x, llvm::Value* y);
  SpirvScalar select(llvm::Value* condition, const SpirvScalar& x, const SpirvScalar& y);
  /// Ends the run where the poison is not clean.
  void stop_at(llvm::Value* poison);
  /// Ends the block in hand, since the code cannot be followed past this instruction.
  void give_up(std::string_view cause, const SpirvInstruction& where);
  /// Marks a result that the platform does not promise.
  llvm::Value* loose(llvm::Value* value);

  const SpirvModule& module;
  const Env env;
  llvm::Function& function;
  SiteTable& sites;
  llvm::IRBuilder<llvm::ConstantFolder, llvm::IRBuilderCallbackInserter> ir;

 private:
  const Faults faults_;
  llvm::Type* poison_type_;
  SourceExcerpts excerpts_;
  Location location_;
  llvm::MDNode* location_node_ = nullptr;
  size_t size_ = 0;
};

/// A number of the same type.
inline llvm::Constant* like(llvm::Value* model, int64_t number) {
  return llvm::ConstantInt::get(
      model->getType(),
      llvm::APInt(64, number, true).sextOrTrunc(model->getType()->getIntegerBitWidth()));
}

/// Lets `finish` drop a call whose result is not used.
void allow_removal(llvm::CallInst& call, llvm::MemoryEffects effects);

/// A term for each index of a pointer: its value if that is constant, and else a new input.
std::vector<Term> stand_ins(const SpirvValue& pointer, Builder& builder);

}  // namespace modcheck
