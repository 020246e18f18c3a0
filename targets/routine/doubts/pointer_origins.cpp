#include "targets/routine/doubts/pointer_origins.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "targets/routine/doubts/held_pointers.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Value;
using Values = std::vector<const Value*>;

Values stored_in(const Value& variable) {
  Values values;
  for (const llvm::User* user : variable.users()) {
    if (const auto* store = dyn_cast<llvm::StoreInst>(user))
      values.push_back(store->getValueOperand());
  }
  return values;
}

Values returned_by(const llvm::Function& function) {
  Values values;
  for (const llvm::BasicBlock& block : function) {
    if (const auto* exit = dyn_cast<llvm::ReturnInst>(block.getTerminator()))
      values.push_back(exit->getReturnValue());
  }
  return values;
}

constexpr uint64_t kWhole = std::numeric_limits<uint64_t>::max();

/// How an access relates to a value that its pointer was made from.
struct Trail {
  std::optional<int64_t> offset = 0;
  /// The type of arithmetic on the way, until the array or member that it moves in is known.
  llvm::Type* stride = nullptr;
  /// Then the size of that, unless the pointer plainly stays in it.
  uint64_t room = kWhole;

  bool operator==(const Trail&) const = default;

  void add(const Value* index, uint64_t size) {
    const auto* number = dyn_cast<llvm::ConstantInt>(index);
    if (number == nullptr) offset.reset();
    if (offset) *offset += number->getValue().sextOrTrunc(64).getZExtValue() * size;
  }

  /// The trail has come to the start of an object of this type.
  void enter(llvm::Type* type, const llvm::DataLayout& layout) {
    if (stride == nullptr) return;
    const bool spans_it =
        stride->isIntegerTy(8) || (type->isArrayTy() && type->getArrayElementType() == stride);
    const uint64_t size = layout.getTypeAllocSize(spans_it ? type : stride).getKnownMinValue();
    if (!offset || static_cast<uint64_t>(*offset) >= size) room = std::min(room, size);
    stride = nullptr;
  }

  Trail either(const Trail& other) const {
    const bool strides_differ =
        stride != nullptr && other.stride != nullptr && stride != other.stride;
    return {offset == other.offset ? offset : std::nullopt,
            stride != nullptr ? stride : other.stride,
            strides_differ ? 0 : std::min(room, other.room)};
  }
};

/// True for the step of a loop with which Clang fills an array. It keeps others in variables.
bool fills_array(const Value* pointer) {
  return llvm::any_of(pointer->users(), [](const llvm::User* user) {
    const auto* phi = dyn_cast<llvm::PHINode>(user);
    return phi != nullptr && llvm::any_of(phi->users(), [&](const llvm::User* step) {
             return llvm::isa<llvm::GEPOperator>(step) &&
                    llvm::is_contained(phi->operand_values(), step);
           });
  });
}

Trail before(const llvm::GEPOperator& step, Trail trail, const llvm::DataLayout& layout) {
  if (!step.hasIndices()) return trail;
  std::vector<llvm::Type*> types{step.getSourceElementType()};
  for (const llvm::Use& index : llvm::drop_begin(step.indices()))
    types.push_back(llvm::GetElementPtrInst::getTypeAtIndex(types.back(), index.get()));
  for (size_t i = types.size(); i-- > 0;) {
    const Value* index = step.getOperand(i + 1);
    auto* whole = i > 0 ? dyn_cast<llvm::StructType>(types[i - 1]) : nullptr;
    if (whole != nullptr || trail.stride != types[i]) trail.enter(types[i], layout);
    if (whole != nullptr) {
      const uint64_t member = llvm::cast<llvm::Constant>(index)->getUniqueInteger().getZExtValue();
      if (trail.offset) *trail.offset += layout.getStructLayout(whole)->getElementOffset(member);
    } else {
      trail.add(index, layout.getTypeAllocSize(types[i]).getKnownMinValue());
    }
  }
  const auto* first = dyn_cast<llvm::Constant>(step.getOperand(1));
  if (first != nullptr && first->isNullValue()) {
    trail.enter(types[0], layout);
  } else if (llvm::isa<llvm::Instruction>(step) && !fills_array(&step)) {
    trail.stride = types[0];
  }
  return trail;
}

Origin origin_at(const Value* object, Trail trail, const llvm::DataLayout& layout) {
  llvm::Type* type = nullptr;
  if (const auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(object))
    type = variable->getAllocatedType();
  if (const auto* global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(object))
    type = global->getValueType();
  if (const auto* argument = llvm::dyn_cast_or_null<llvm::Argument>(object))
    type = argument->getParamByValType();
  if (type == nullptr || !type->isSized()) return {object, trail.offset};
  trail.enter(type, layout);
  return {object, trail.offset, trail.room < layout.getTypeAllocSize(type).getKnownMinValue()};
}

}  // namespace

bool is_plain_variable(const Value* address) {
  const auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(address);
  return variable != nullptr && llvm::isAllocaPromotable(variable);
}

bool may_hold_pointer(const llvm::Argument& argument) {
  return argument.getType()->isPtrOrPtrVectorTy() || argument.getType()->isAggregateType();
}

PointerOrigins::PointerOrigins(const llvm::Function& root)
    : root_(root), reached_(reached_from(root)) {
  const auto holds_address = [](const llvm::Constant* constant) {
    const auto* global = dyn_cast<llvm::GlobalVariable>(constant);
    return global != nullptr &&
           (!global->hasInitializer() || global->getInitializer()->needsRelocation());
  };
  if (llvm::any_of(root.args(), may_hold_pointer) || llvm::any_of(reached_, holds_address))
    escaped_.push_back(nullptr);
  for (const llvm::Function* function : definitions_reached_from(root)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      const Value* kept = nullptr;
      const auto* store = dyn_cast<llvm::StoreInst>(&instruction);
      if (store != nullptr && store->getValueOperand()->getType()->isPointerTy() &&
          !is_plain_variable(store->getPointerOperand()))
        kept = store->getValueOperand();
      if (llvm::isa<llvm::InsertValueInst, llvm::InsertElementInst>(instruction))
        kept = instruction.getOperand(1);
      if (kept != nullptr && kept->getType()->isPointerTy()) escaped_.push_back(kept);
    }
  }
  settle_loads();
}

/// Starts from loads that give nothing, and adds what they may give until no more comes.
void PointerOrigins::settle_loads() {
  constexpr int kMostRounds = 16;
  std::vector<const llvm::Instruction*> writers;
  for (const llvm::Function* function : definitions_reached_from(root_)) {
    for (const llvm::Instruction& instruction : llvm::instructions(*function)) {
      // The arguments of a root that calls itself may be its own variables.
      if (llvm::is_contained(instruction.operand_values(), &root_)) return loaded_.clear();
      const auto* load = dyn_cast<llvm::LoadInst>(&instruction);
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
      if (load != nullptr && load->getType()->isPointerTy() &&
          !is_plain_variable(load->getPointerOperand()))
        loaded_[load];
      if (load == nullptr && instruction.mayWriteToMemory() &&
          (callee == nullptr || callee->isDeclaration()))
        writers.push_back(&instruction);
    }
  }
  for (int round = 0; round < kMostRounds && !loaded_.empty(); ++round) {
    const HeldPointers held(*this, writers);
    auto next = loaded_;
    for (const Value* load : llvm::make_first_range(loaded_)) {
      if (const auto pointers = held.at(llvm::getLoadStorePointerOperand(load))) {
        for (const Value* pointer : *pointers) next[load].insert(pointer);
      } else {
        next.erase(load);
      }
    }
    const auto is_unset = [](const auto& entry) { return entry.second.empty(); };
    if (next == loaded_ && std::erase_if(next, is_unset) == 0) return;
    loaded_ = std::move(next);
  }
  loaded_.clear();
}

Values PointerOrigins::operands_for(const llvm::Argument& argument) const {
  if (argument.getParent() == &root_) return {nullptr};
  Values values;
  for (const llvm::Use& use : argument.getParent()->uses()) {
    const auto* call = dyn_cast<llvm::CallBase>(use.getUser());
    if (call == nullptr || call->getCalledFunction() != argument.getParent()) return {nullptr};
    if (reached_.contains(call->getFunction()))
      values.push_back(call->getArgOperand(argument.getArgNo()));
  }
  return values;
}

Values PointerOrigins::sources_of(const Value& pointer) const {
  if (llvm::isa<llvm::AllocaInst, llvm::GlobalVariable, llvm::ConstantData>(pointer)) return {};
  if (const auto* argument = dyn_cast<llvm::Argument>(&pointer)) {
    const bool is_object = argument->hasByValAttr() || argument->getParent() == &root_;
    return is_object ? Values{} : operands_for(*argument);
  }
  if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator, llvm::FreezeInst>(pointer))
    return {llvm::cast<llvm::User>(pointer).getOperand(0)};
  if (const auto* phi = dyn_cast<llvm::PHINode>(&pointer)) return {phi->op_begin(), phi->op_end()};
  if (const auto* choice = dyn_cast<llvm::SelectInst>(&pointer))
    return {choice->getTrueValue(), choice->getFalseValue()};
  const auto* load = dyn_cast<llvm::LoadInst>(&pointer);
  if (load != nullptr && is_plain_variable(load->getPointerOperand()))
    return stored_in(*load->getPointerOperand());
  if (const auto known = loaded_.find(&pointer); known != loaded_.end())
    return {known->second.begin(), known->second.end()};
  if (load != nullptr || llvm::isa<llvm::ExtractValueInst>(pointer)) return escaped_;
  const auto* call = dyn_cast<llvm::CallBase>(&pointer);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? returned_by(*callee) : Values{nullptr};
}

std::vector<Origin> PointerOrigins::of(const Value* pointer) const {
  constexpr int kMostSteps = 2000;
  const llvm::DataLayout& layout = root_.getParent()->getDataLayout();
  llvm::DenseMap<const Value*, Trail> seen;
  llvm::MapVector<const Value*, Origin> objects;
  // The functions whose variables held it. Null stands for any other memory.
  llvm::SmallPtrSet<const llvm::Function*, 4> keepers;
  int steps = 0;
  for (std::vector pending{std::pair(pointer, Trail{})}; !pending.empty();) {
    if (++steps > kMostSteps) return {{nullptr, std::nullopt, true}};
    auto [value, trail] = pending.back();
    pending.pop_back();
    const auto [known, is_new] = seen.try_emplace(value, trail);
    if (!is_new && known->second.either(trail) == known->second) continue;
    trail = known->second = known->second.either(trail);
    const Values sources = value != nullptr ? sources_of(*value) : Values{};
    if (sources.empty()) objects[value] = origin_at(value, trail, layout);
    if (const auto* step = llvm::dyn_cast_or_null<llvm::GEPOperator>(value))
      trail = before(*step, trail, layout);
    if (const auto* load = llvm::dyn_cast_or_null<llvm::LoadInst>(value))
      keepers.insert(is_plain_variable(load->getPointerOperand()) ? load->getFunction() : nullptr);
    for (const Value* source : sources) pending.emplace_back(source, trail);
  }
  std::vector<Origin> origins;
  for (Origin origin : llvm::make_second_range(objects)) {
    const auto* variable = llvm::dyn_cast_or_null<llvm::AllocaInst>(origin.object);
    origin.is_kept = keepers.contains(nullptr) ||
                     (variable != nullptr && keepers.contains(variable->getFunction()));
    origins.push_back(origin);
  }
  return origins;
}

}  // namespace modcheck
