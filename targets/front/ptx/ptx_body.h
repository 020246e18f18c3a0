#pragma once

#include "targets/front/ptx/ptx_frame.h"
#include "targets/front/ptx/ptx_instruction.h"

namespace modcheck {

/// What the bodies of one module share.
struct PtxSurroundings {
  const PtxFile& file;
  /// The file's variables, each made when it is first used.
  std::map<std::string, PtxSymbol> globals;
  /// Those that are declared in a function, but outlive its calls.
  std::map<const PtxVariable*, PtxSymbol> statics;
  /// Gives the debug location of an instruction. It may be empty.
  std::function<llvm::DebugLoc(const PtxOperation&)> locate;
  /// How many more statements and jump targets may be copied. Nested calls multiply them.
  size_t copies_left = 500'000;
};

/// Lowers one run of a function at the builder's place. A call is replaced by the callee's body, so
/// that addresses can be followed through it. What is not understood becomes a gap.
class PtxBody {
 public:
  PtxBody(llvm::IRBuilderBase& builder, PtxSurroundings& surroundings, const PtxFunction& function,
          const PtxBody* caller = nullptr);

  /// The parameters and the results are to be declared or bound here first.
  PtxFrame& frame() { return frame_; }

  /// Leaves the builder where the function has returned. Throws InputError for malformed PTX.
  void lower();

 private:
  const PtxSymbol* find_in_file(const std::string& name);
  llvm::BasicBlock* new_block() const;
  /// Ends the block, with `unreachable` if there is no target, and goes on in a new one.
  void jump(llvm::BasicBlock* target);
  void declare(const PtxVariable& variable);
  void lower_or_leave_gap(const PtxOperation& operation);
  PtxInstruction decode(const PtxOperation& operation);
  void assign(PtxInstruction& instruction, const PtxOperation& operation, llvm::Value* guard);
  /// For an instruction that does more than set registers.
  void perform(PtxInstruction& instruction, const PtxOperation& operation);
  void jump_by_index(const std::vector<PtxOperand>& operands);
  void call(const std::vector<PtxOperand>& operands);
  void call_system(const std::string& name, const std::vector<PtxOperand>& results);

  llvm::IRBuilderBase& builder_;
  PtxSurroundings& surroundings_;
  const PtxFunction& function_;
  const PtxBody* caller_;
  PtxFrame frame_;
  llvm::BasicBlock* end_;
  /// The labels that name lists of others, by their blocks.
  std::map<llvm::BasicBlock*, const PtxLabel*> jump_tables_;
  llvm::Value* carry_ = nullptr;
};

}  // namespace modcheck
