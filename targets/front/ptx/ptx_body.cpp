#include "targets/front/ptx/ptx_body.h"

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/front/ptx/ptx_gaps.h"
#include "targets/front/ptx/ptx_memory.h"

namespace modcheck {

namespace {

using llvm::Value;

bool has_ptx_effect(const std::string& op) {
  constexpr std::array kNames{"ld",   "ldu",  "st",   "bra", "brx",    "ret",
                              "exit", "trap", "call", "bar", "barrier"};
  return llvm::is_contained(kNames, op);
}

/// These say how to allocate registers, or are read by whoever launches the kernel.
bool is_known_ptx_directive(const std::string& name) {
  constexpr std::array kNames{"maxntid",      "reqntid", "minnctapersm",
                              "maxnctapersm", "maxnreg", "noreturn"};
  return llvm::is_contained(kNames, name);
}

/// Only barrier 0, at which the whole block waits.
void emit_ptx_barrier(PtxInstruction& instruction, const std::vector<PtxOperand>& operands) {
  llvm::IRBuilderBase& builder = instruction.builder;
  instruction.take("cta");
  instruction.take("aligned");
  if (!instruction.take("sync") || operands.size() != 1 ||
      !ptx_literal(operands[0], builder.getInt32Ty())->isNullValue())
    PtxInstruction::fail();
#if LLVM_VERSION_MAJOR >= 21
  builder.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier_cta_sync_aligned_all, {},
                          {builder.getInt32(0)});
#else
  builder.CreateIntrinsic(llvm::Intrinsic::nvvm_barrier0, {}, {});
#endif
}

/// An InputError that has its location already.
class LocatedPtxError : public InputError {
 public:
  using InputError::InputError;
};

}  // namespace

PtxBody::PtxBody(llvm::IRBuilderBase& builder, PtxSurroundings& surroundings,
                 const PtxFunction& function, const PtxBody* caller)
    : builder_(builder),
      surroundings_(surroundings),
      function_(function),
      caller_(caller),
      frame_(builder, function.is_kernel,
             [this](const std::string& name) { return find_in_file(name); }),
      end_(new_block()) {}

const PtxSymbol* PtxBody::find_in_file(const std::string& name) {
  const PtxFile& file = surroundings_.file;
  const auto variable = file.variables.find(name);
  if (variable == file.variables.end() && !file.functions.contains(name)) return nullptr;
  const auto [place, is_new] = surroundings_.globals.try_emplace(name);
  // Only what a module can hold is shared between its kernels.
  if (is_new && variable != file.variables.end() &&
      llvm::is_contained({"global", "const", "shared"}, variable->second.space))
    place->second = make_ptx_variable(variable->second, *end_->getParent());
  return &place->second;
}

llvm::BasicBlock* PtxBody::new_block() const {
  return llvm::BasicBlock::Create(builder_.getContext(), "",
                                  builder_.GetInsertBlock()->getParent());
}

void PtxBody::jump(llvm::BasicBlock* target) {
  if (target == nullptr) {
    builder_.CreateUnreachable();
  } else {
    builder_.CreateBr(target);
  }
  builder_.SetInsertPoint(new_block());
}

void PtxBody::jump_by_index(const std::vector<PtxOperand>& operands) {
  if (operands.size() != 2) PtxInstruction::fail();
  const auto table = jump_tables_.find(frame_.label(operands[1].text));
  if (table == jump_tables_.end()) PtxInstruction::fail();
  const std::vector<std::string>& targets = table->second->targets;
  if (targets.size() > surroundings_.copies_left) PtxInstruction::fail();
  surroundings_.copies_left -= targets.size();
  Value* index = frame_.read(operands[0], builder_.getInt32Ty());
  llvm::BasicBlock* past_end = new_block();
  llvm::SwitchInst* choice = builder_.CreateSwitch(index, past_end);
  for (const auto& [i, target] : llvm::enumerate(targets))
    choice->addCase(builder_.getInt32(i), frame_.label(target));
  builder_.SetInsertPoint(past_end);
  jump(nullptr);
}

void PtxBody::lower() {
  const auto go_on_in = [&](llvm::BasicBlock* block) {
    builder_.CreateBr(block);
    block->moveAfter(builder_.GetInsertBlock());
    builder_.SetInsertPoint(block);
  };
  for (const std::string& name : llvm::make_first_range(function_.directives)) {
    if (!is_known_ptx_directive(name))
      emit_ptx_gap(builder_, fmt::format("the PTX directive `.{}`", name));
  }
  for (const PtxStatement& statement : function_.body) {
    if (const auto* operation = std::get_if<PtxOperation>(&statement)) {
      lower_or_leave_gap(*operation);
    } else if (const auto* variable = std::get_if<PtxVariable>(&statement)) {
      declare(*variable);
    } else if (const auto* label = std::get_if<PtxLabel>(&statement)) {
      go_on_in(frame_.label(label->name));
      if (!label->targets.empty()) jump_tables_[builder_.GetInsertBlock()] = label;
    } else if (const auto* scope = std::get_if<PtxScopeStart>(&statement)) {
      frame_.open_scope(scope->labels);
    } else {
      frame_.close_scope();
    }
  }
  go_on_in(end_);
}

void PtxBody::declare(const PtxVariable& variable) {
  if (variable.space == "reg" || variable.space == "local" || variable.space == "param")
    return frame_.declare(variable);
  // Every call of the function sees the same one.
  const auto [place, is_new] = surroundings_.statics.try_emplace(&variable);
  if (is_new) place->second = make_ptx_variable(variable, *end_->getParent());
  frame_.bind(variable.name, place->second);
}

PtxInstruction PtxBody::decode(const PtxOperation& operation) {
  PtxInstruction instruction{.builder = builder_,
                             .op = operation.name,
                             .source_count = std::max<size_t>(operation.operands.size(), 1) - 1,
                             .source_as = [this, &operation](size_t i, llvm::Type* type) {
                               if (i + 1 >= operation.operands.size()) PtxInstruction::fail();
                               return frame_.read(operation.operands[i + 1], type);
                             }};
  for (const std::string& modifier : operation.modifiers) {
    if (const std::optional<PtxType> type = ptx_type(modifier, builder_.getContext())) {
      instruction.types.push_back(*type);
    } else {
      instruction.modifiers.push_back(modifier);
    }
  }
  return instruction;
}

void PtxBody::lower_or_leave_gap(const PtxOperation& operation) {
  if (surroundings_.locate) builder_.SetCurrentDebugLocation(surroundings_.locate(operation));
  llvm::BasicBlock* after = nullptr;
  try {
    PtxInstruction instruction = decode(operation);
    Value* guard = operation.guard ? frame_.read(*operation.guard, builder_.getInt1Ty()) : nullptr;
    if (!has_ptx_effect(operation.name)) {
      assign(instruction, operation, guard);
    } else {
      if (guard != nullptr) {
        llvm::BasicBlock* guarded = new_block();
        after = new_block();
        builder_.CreateCondBr(guard, guarded, after);
        builder_.SetInsertPoint(guarded);
      }
      perform(instruction, operation);
    }
  } catch (const Unmodelled&) {
    std::vector<std::string> words = operation.modifiers;
    words.insert(words.begin(), operation.name);
    emit_ptx_gap(builder_, fmt::format("the PTX instruction `{}`", join(words, ".")));
  } catch (const LocatedPtxError&) {
    throw;
  } catch (const InputError& error) {
    throw LocatedPtxError(
        fmt::format("{}:{}: {}", surroundings_.file.path, operation.line, error.what()));
  }
  if (after == nullptr) return;
  builder_.CreateBr(after);
  builder_.SetInsertPoint(after);
}

void PtxBody::assign(PtxInstruction& instruction, const PtxOperation& operation, Value* guard) {
  if (operation.operands.empty()) PtxInstruction::fail();
  const PtxOperand& destination = operation.operands[0];
  // A cache policy is only ever a hint.
  if (operation.name == "createpolicy")
    return frame_.write(destination, unset_bits(builder_, builder_.getInt64Ty()), false, guard);
  llvm::Type* flag = builder_.getInt1Ty();
  Value* old_carry = carry_ != nullptr ? builder_.CreateLoad(flag, carry_) : nullptr;
  instruction.carry = old_carry;
  Value* result = operation.name == "cvta" ? convert_ptx_address(instruction, frame_)
                                           : compute_ptx(instruction);
  if (!instruction.modifiers.empty()) PtxInstruction::fail();
  if (instruction.carry != old_carry) {
    if (carry_ == nullptr)
      carry_ = make_ptx_variable({.space = "reg", .type = "pred"}, *end_->getParent()).address;
    builder_.CreateStore(
        guard == nullptr
            ? instruction.carry
            : builder_.CreateSelect(guard, instruction.carry, builder_.CreateLoad(flag, carry_)),
        carry_);
  }
  if (destination.kind != PtxOperand::Kind::Pair)
    return frame_.write(destination, result, instruction.types[0].is_signed, guard);
  if (instruction.second_result == nullptr || destination.parts.size() != 2) PtxInstruction::fail();
  frame_.write(destination.parts[0], result, false, guard);
  frame_.write(destination.parts[1], instruction.second_result, false, guard);
}

void PtxBody::perform(PtxInstruction& instruction, const PtxOperation& operation) {
  const std::string& op = operation.name;
  const std::vector<PtxOperand>& operands = operation.operands;
  if (op == "ld" || op == "ldu" || op == "st")
    return access_ptx_memory(instruction, operands, frame_);
  if (op == "bar" || op == "barrier") {
    emit_ptx_barrier(instruction, operands);
  } else {
    // It promises that all threads of a warp go one way, and changes nothing for one of them.
    instruction.take("uni");
    if (op == "brx" && !instruction.take("idx")) PtxInstruction::fail();
  }
  if (!instruction.modifiers.empty() || !instruction.types.empty()) PtxInstruction::fail();
  if (op == "bar" || op == "barrier") return;
  if (op == "call") return call(operands);
  if (op == "brx") return jump_by_index(operands);
  if (op == "bra") {
    if (operands.size() != 1 || operands[0].kind != PtxOperand::Kind::Name) PtxInstruction::fail();
    return jump(frame_.label(operands[0].text));
  }
  if (!operands.empty()) PtxInstruction::fail();
  if (op == "trap") {
    builder_.CreateIntrinsic(llvm::Intrinsic::trap, llvm::ArrayRef<llvm::Type*>(),
                             llvm::ArrayRef<Value*>());
    return jump(nullptr);
  }
  const PtxBody* left = this;
  while (op == "exit" && left->caller_ != nullptr) left = left->caller_;
  // Inline PTX has no name, and cannot leave the function around it.
  if (op == "exit" ? !left->function_.is_kernel : function_.name.empty()) PtxInstruction::fail();
  jump(left->end_);
}

}  // namespace modcheck
