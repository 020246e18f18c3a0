#include "targets/front/ptx/ptx_parameters.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "targets/front/ptx/ptx_passes.h"
#include "targets/front/ptx/ptx_variables.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Value;

/// An object, and a constant offset into it.
using PtxSlot = std::pair<Value*, int64_t>;

PtxSlot slot_of(Instruction& access) {
  int64_t offset = 0;
  Value* base = llvm::GetPointerBaseWithConstantOffset(llvm::getLoadStorePointerOperand(&access),
                                                       offset, access.getModule()->getDataLayout());
  return {base, offset};
}

/// Follows each address back to the values that it starts from.
class AddressOrigins {
 public:
  AddressOrigins(llvm::Function& draft, const PtxFunction& kernel) {
    for (llvm::Argument& argument : draft.args()) {
      if (!argument.getType()->isIntegerTy(64)) continue;
      add_candidate(argument);
      if (kernel.parameters[argument.getArgNo()].is_pointer) pending_.push_back(&argument);
    }
    for (Instruction& instruction : llvm::instructions(draft)) {
      if (llvm::isa<llvm::IntToPtrInst>(instruction)) pending_.push_back(instruction.getOperand(0));
      if (llvm::isa<llvm::PtrToIntInst>(instruction)) spread(sure_, &instruction, keeps_address);
      if (llvm::isa<llvm::LoadInst>(instruction) && instruction.getType()->isIntegerTy(64))
        add_candidate(instruction);
      if (auto* store = dyn_cast<llvm::StoreInst>(&instruction))
        stored_[slot_of(*store)].push_back(store->getValueOperand());
    }
    // Where either term of a sum could be the pointer, other addresses may tell which.
    while (!pending_.empty() || !sums_.empty()) {
      if (pending_.empty()) {
        const Instruction* sum = sums_.back();
        sums_.pop_back();
        pending_.push_back(sum->getOperand(
            likelihood(sum->getOperand(1)) > likelihood(sum->getOperand(0)) ? 1 : 0));
      }
      Value* value = pending_.back();
      pending_.pop_back();
      if (addresses_.insert(value).second) follow(*value);
    }
  }

  bool is_address(Value* value) const { return addresses_.contains(value); }

 private:
  void add_candidate(Value& value) {
    const auto computes = [](const llvm::User* user) {
      return llvm::isa<llvm::ICmpInst, llvm::TruncInst>(user) ||
             (llvm::isa<llvm::BinaryOperator>(user) &&
              llvm::cast<Instruction>(user)->getOpcode() != Instruction::Add);
    };
    spread(possible_, &value, keeps_address);
    if (llvm::none_of(value.users(), computes)) spread(likely_, &value, keeps_address);
  }

  int likelihood(Value* value) const {
    return sure_.contains(value) ? 3 : likely_.contains(value) ? 2 : possible_.contains(value);
  }

  void follow(Value& address) {
    auto* instruction = dyn_cast<Instruction>(&address);
    if (llvm::isa<llvm::Argument, llvm::LoadInst>(address)) spread(sure_, &address, keeps_address);
    if (instruction == nullptr) return;
    if (llvm::isa<llvm::LoadInst>(instruction)) {
      // Unoptimised code keeps parameters in local memory.
      const PtxSlot slot = slot_of(*instruction);
      if (llvm::isa<llvm::AllocaInst>(slot.first))
        llvm::append_range(pending_, std::exchange(stored_[slot], {}));
      return;
    }
    const bool is_sum = instruction->getOpcode() == Instruction::Add;
    const auto is_candidate = [&](Value* term) { return likelihood(term) > 0; };
    if (is_sum && llvm::all_of(instruction->operand_values(), is_candidate))
      return sums_.push_back(instruction);
    for (llvm::Use& operand : instruction->operands()) {
      if (keeps_address(operand) && is_candidate(operand)) pending_.push_back(operand);
    }
  }

  ValueSet possible_;
  /// From a value that is used for nothing but sums.
  ValueSet likely_;
  ValueSet sure_;
  ValueSet addresses_;
  std::map<PtxSlot, std::vector<Value*>> stored_;
  std::vector<Value*> pending_;
  std::vector<Instruction*> sums_;
};

/// The loads of a struct, by their offsets.
using MemberLoads = std::map<int64_t, std::vector<llvm::LoadInst*>>;

/// Also makes the loads of its pointers load pointers. Bytes that nothing loads are padding.
llvm::Type* struct_of_loads(const MemberLoads& members, int64_t size, const AddressOrigins& origins,
                            llvm::LLVMContext& context) {
  std::vector<llvm::Type*> types;
  int64_t end = 0;
  const auto pad_to = [&](int64_t offset) {
    if (offset > end)
      types.push_back(llvm::ArrayType::get(llvm::Type::getInt8Ty(context), offset - end));
  };
  const auto bytes = [](const llvm::LoadInst* load) -> int64_t {
    return load->getType()->getScalarSizeInBits() / 8;
  };
  for (const auto& [offset, loads] : members) {
    const llvm::LoadInst* widest = *std::ranges::max_element(loads, {}, bytes);
    if (offset < end || bytes(widest) > size - offset) continue;
    pad_to(offset);
    end = offset + bytes(widest);
    const bool is_pointer = llvm::any_of(loads, [&](Value* x) { return origins.is_address(x); });
    types.push_back(is_pointer ? llvm::PointerType::get(context, 0) : widest->getType());
    for (llvm::LoadInst* load : loads) {
      if (!is_pointer || !load->getType()->isIntegerTy(64)) continue;
      llvm::IRBuilder<> builder(load);
      load->replaceAllUsesWith(builder.CreatePtrToInt(
          builder.CreateLoad(types.back(), load->getPointerOperand()), load->getType()));
      load->eraseFromParent();
    }
  }
  pad_to(size);
  return llvm::StructType::get(context, types, true);
}

}  // namespace

llvm::Function& type_ptx_parameters(llvm::Function& draft, const PtxFunction& kernel) {
  llvm::LLVMContext& context = draft.getContext();
  const AddressOrigins origins(draft, kernel);
  std::map<Value*, MemberLoads> loads;
  for (Instruction& instruction : llvm::instructions(draft)) {
    if (auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
      const auto [base, offset] = slot_of(*load);
      loads[base][offset].push_back(load);
    }
  }
  std::vector<llvm::Type*> types;
  for (llvm::Argument& argument : draft.args()) {
    types.push_back(origins.is_address(&argument) && argument.getType()->isIntegerTy(64)
                        ? llvm::PointerType::get(context, 0)
                        : argument.getType());
  }
  llvm::Function* typed =
      llvm::Function::Create(llvm::FunctionType::get(draft.getReturnType(), types, false),
                             draft.getLinkage(), "", draft.getParent());
  typed->takeName(&draft);
  typed->copyMetadata(&draft, 0);
  typed->splice(typed->begin(), &draft);
  llvm::IRBuilder<> builder(&typed->getEntryBlock().front());
  for (const auto& [old, fresh, declared] :
       llvm::zip(draft.args(), typed->args(), kernel.parameters)) {
    if (old.getType()->isPointerTy()) {
      const auto size = static_cast<int64_t>(ptx_size(declared, context).value_or(0));
      fresh.addAttr(llvm::Attribute::getWithByValType(
          context, struct_of_loads(loads[&old], size, origins, context)));
      fresh.addAttr(llvm::Attribute::getWithAlignment(context, ptx_alignment(declared, context)));
    }
    builder.SetInsertPoint(&typed->getEntryBlock().front());
    old.replaceAllUsesWith(builder.CreateBitOrPointerCast(&fresh, old.getType()));
  }
  draft.eraseFromParent();
  return *typed;
}

}  // namespace modcheck
