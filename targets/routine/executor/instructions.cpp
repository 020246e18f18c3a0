// What the executor makes of each instruction that does not end a block.

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/memory_checks.h"
#include "targets/routine/doubts/determinism.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/executor/path_doubts.h"
#include "targets/routine/executor/state.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

using llvm::dyn_cast;
using llvm::Instruction;

namespace {

size_t lane_count(const llvm::Type* type) {
  if (const auto* vector = dyn_cast<llvm::FixedVectorType>(type)) return vector->getNumElements();
  if (type->isArrayTy())
    return type->getArrayNumElements() * lane_count(type->getArrayElementType());
  if (!type->isStructTy()) return 1;
  size_t count = 0;
  for (const llvm::Type* part : type->subtypes()) count += lane_count(part);
  return count;
}

/// Where a member of an aggregate starts among its lanes.
std::ptrdiff_t first_lane(llvm::Type* type, llvm::ArrayRef<unsigned> indices) {
  size_t lane = 0;
  for (const unsigned index : indices) {
    for (unsigned i = 0; i < index; ++i)
      lane += lane_count(llvm::ExtractValueInst::getIndexedType(type, i));
    type = llvm::ExtractValueInst::getIndexedType(type, index);
  }
  return static_cast<std::ptrdiff_t>(lane);
}

}  // namespace

Term Executor::scalar(const IrState& state, const llvm::Value* operand) {
  const Lanes lanes = value(state, operand);
  if (lanes.size() != 1) throw Unmodelled("uses a vector of addresses");
  return lanes.front();
}

Lanes Executor::value(const IrState& state, const llvm::Value* operand) {
  const auto* constant = dyn_cast<llvm::Constant>(operand);
  if (constant == nullptr) {
    const auto known = state.registers.find(operand);
    if (known == state.registers.end()) throw Unmodelled("passes something that is not a value");
    return known->second;
  }
  llvm::Type* type = constant->getType();
  if (type->isScalableTy()) throw Unmodelled("uses scalable vectors");
  if (type->isVectorTy() || type->isAggregateType()) {
    Lanes lanes;
    for (unsigned i = 0; lanes.size() < lane_count(type); ++i) {
      const llvm::Constant* part = constant->getAggregateElement(i);
      if (part == nullptr || i > kMaxBlockVisits)
        throw Unmodelled("uses a large or computed constant");
      llvm::append_range(lanes, value(state, part));
    }
    return lanes;
  }
  return {scalar_constant(state, *constant)};
}

Term Executor::number(const llvm::APInt& bits) {
  return builder_.constant(static_cast<int>(bits.getBitWidth()),
                           BigInt(llvm::toString(bits, 10, false)));
}

Term Executor::scalar_constant(const IrState& state, const llvm::Constant& constant) {
  const int width = scalar_width(constant.getType());
  if (llvm::isa<llvm::UndefValue>(constant)) return builder_.input(width);
  if (constant.isNullValue()) return builder_.constant(width, 0);
  if (const auto* integer = dyn_cast<llvm::ConstantInt>(&constant))
    return number(integer->getValue());
  if (const auto* real = dyn_cast<llvm::ConstantFP>(&constant)) {
    return number(real->getValueAPF().bitcastToAPInt());
  }
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&constant))
    return space_.address_of(*global);
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&constant)) return address(state, *element);
  if (const auto* cast = dyn_cast<llvm::AddrSpaceCastOperator>(&constant)) {
    return scalar(state, cast->getPointerOperand());
  }
  throw Unmodelled("uses a function pointer or a computed constant");
}

Term Executor::address(const IrState& state, const llvm::GEPOperator& element) {
  constexpr int kWidth = AddressSpace::kPointerWidth;
#if LLVM_VERSION_MAJOR >= 20
  llvm::SmallMapVector<llvm::Value*, llvm::APInt, 4> scaled;
#else
  llvm::MapVector<llvm::Value*, llvm::APInt> scaled;
#endif
  llvm::APInt offset(kWidth, 0);
  if (!element.collectOffset(layout_, kWidth, scaled, offset))
    throw Unmodelled("uses scalable vectors");
  Term result = scalar(state, element.getPointerOperand()) + number(offset);
  for (const auto& [index, scale] : scaled) {
    result = result + resize(scalar(state, index), kWidth, true) * number(scale);
  }
  return result;
}

Term Executor::checked_address(const IrState& state, const llvm::GetElementPtrInst& element) {
  const Term result = address(state, llvm::cast<llvm::GEPOperator>(element));
  doubts_.step(state, element, scalar(state, element.getPointerOperand()), result);
  const auto* array = dyn_cast<llvm::ArrayType>(element.getSourceElementType());
  if (array != nullptr && array->getNumElements() > 0 && element.getNumIndices() > 1)
    doubts_.index(state, element, scalar(state, element.getOperand(2)), array->getNumElements(),
                  result);
  return result;
}

/// Ends the path where the model does not hold.
void Executor::require(IrState& state, Term valid, std::string_view otherwise) {
  if (valid.is(1)) return;
  give_up(state.reached & ~valid, otherwise);
  if (!outside_.passes_over_gaps) state.reached = state.reached & valid;
}

void Executor::require_access(IrState& state, Term valid) {
  require(state, valid, "may access memory outside its variables");
}

void Executor::require_set_operands(IrState& state, const Instruction& instruction) {
  const llvm::MDNode* numbers = instruction.getMetadata(kMustBeSet);
  if (numbers == nullptr) return;
  for (const llvm::MDOperand& number : numbers->operands()) {
    const uint64_t i = llvm::mdconst::extract<llvm::ConstantInt>(number)->getZExtValue();
    const llvm::Value* operand = instruction.getOperand(i);
    if (llvm::isa<llvm::Constant>(operand)) continue;
    for (const Term lane : value(state, operand)) doubts_.use(state, instruction, lane);
  }
}

void Executor::try_step(Frame& frame, IrState& state, const Instruction& instruction) {
  try {
    step(frame, state, instruction);
  } catch (const Unmodelled& gap) {
    llvm::Type* type = instruction.getType();
    if (!outside_.passes_over_gaps || type->isAggregateType() || type->isScalableTy()) throw;
    current_ = &instruction;
    give_up(state.reached, gap.what());
    Lanes anything;
    for (size_t i = 0; !type->isVoidTy() && i < lane_count(type); ++i)
      anything.push_back(builder_.input(scalar_width(type)));
    state.registers[&instruction] = std::move(anything);
  }
}

void Executor::step(Frame& frame, IrState& state, const Instruction& instruction) {
  if (llvm::isa<llvm::PHINode>(instruction)) {
    if (!llvm::isa<llvm::FPMathOperator>(instruction)) return;
    for (Term& lane : state.registers[&instruction]) lane = loosen_if_allowed(instruction, lane);
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    doubts_.access(state, instruction, scalar(state, store->getPointerOperand()));
    require_access(state, state.store(scalar(state, store->getPointerOperand()),
                                      store->getValueOperand()->getType(),
                                      value(state, store->getValueOperand())));
  } else {
    Lanes result = compute(frame, state, instruction);
    state.registers[&instruction] = std::move(result);
  }
}

Lanes Executor::compute(Frame& frame, IrState& state, const Instruction& instruction) {
  if (const auto* invocation = dyn_cast<llvm::CallBase>(&instruction)) {
    return compute_call(state, *invocation);
  }
  if (const auto* variable = dyn_cast<llvm::AllocaInst>(&instruction)) {
    const auto size = variable->getAllocationSize(layout_);
    if (!size || size->isScalable()) throw Unmodelled("has an array of variable length");
    if (is_large_variable(instruction))
      throw Unmodelled("has a variable that may overflow a stack");
    return {allocate(frame, *size, variable->getAlign())};
  }
  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    if (load->isVolatile() &&
        llvm::isa<llvm::GlobalVariable>(llvm::getUnderlyingObject(load->getPointerOperand())))
      throw Unmodelled("reads a volatile global");
    doubts_.access(state, instruction, scalar(state, load->getPointerOperand()));
    Lanes lanes;
    require_access(state,
                   state.load(scalar(state, load->getPointerOperand()), load->getType(), lanes));
    return lanes;
  }
  if (const auto* element = dyn_cast<llvm::GetElementPtrInst>(&instruction))
    return {checked_address(state, *element)};
  if (const auto seen = on_buffer_addresses(state, instruction)) return {*seen};
  if (instruction.hasMetadata(kComparesAddresses)) {
    require(state,
            state.can_compare(scalar(state, instruction.getOperand(0)),
                              scalar(state, instruction.getOperand(1)),
                              llvm::cast<llvm::ICmpInst>(instruction).isEquality()),
            "compares addresses that are not in one object");
  }
  std::vector<Lanes> operands;
  for (const llvm::Value* operand : instruction.operands())
    operands.push_back(value(state, operand));
  if (auto moved = rearrange(instruction, operands)) return *moved;
  return lift_operation(instruction, operands);
}

/// A buffer's address is a number like any other, and is never null.
std::optional<Term> Executor::on_buffer_addresses(const IrState& state,
                                                  const Instruction& instruction) {
  const bool casts = llvm::isa<llvm::PtrToIntInst, llvm::IntToPtrInst>(instruction);
  const auto* test = dyn_cast<llvm::ICmpInst>(&instruction);
  if (!casts && (test == nullptr || !test->isEquality() || !compares_addresses(instruction)))
    return std::nullopt;
  const Term address = scalar(state, instruction.getOperand(0));
  const std::optional<AddressSpace::InBuffer> place = space_.in_buffer(address);
  if (!place) return std::nullopt;
  if (casts) return resize(address, scalar_width(instruction.getType()));
  const Term second = scalar(state, instruction.getOperand(1));
  const std::optional<AddressSpace::InBuffer> other = space_.in_buffer(second);
  if (!second.is(0) && !(other && other->base == place->base)) return std::nullopt;
  const Term is_same = other ? eq(place->offset, other->offset) : builder_.boolean(false);
  return test->getPredicate() == llvm::CmpInst::ICMP_EQ ? is_same : ~is_same;
}

Term Executor::allocate(Frame& frame, uint64_t size, llvm::Align alignment) {
  return frame.variables.emplace_back(space_.allocate(size, alignment.value()), size).first;
}

/// The instructions that only move lanes about.
std::optional<Lanes> Executor::rearrange(const Instruction& instruction,
                                         const std::vector<Lanes>& operands) {
  if (operands.empty()) return std::nullopt;
  Lanes lanes = operands.front();
  llvm::Type* type = instruction.getOperand(0)->getType();
  if (llvm::isa<llvm::FreezeInst>(instruction)) return lanes;
  if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    const auto begin = lanes.begin() + first_lane(type, extract->getIndices());
    return Lanes(begin, begin + static_cast<std::ptrdiff_t>(lane_count(extract->getType())));
  }
  if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    llvm::copy(operands[1], lanes.begin() + first_lane(type, insert->getIndices()));
    return lanes;
  }
  if (llvm::isa<llvm::ExtractElementInst>(instruction)) {
    Term chosen = lanes.front();
    for (size_t i = 1; i < lanes.size(); ++i)
      chosen = select(eq(operands[1][0], i), lanes[i], chosen);
    return Lanes{chosen};
  }
  if (llvm::isa<llvm::InsertElementInst>(instruction)) {
    for (size_t i = 0; i < lanes.size(); ++i) {
      lanes[i] = select(eq(operands[2][0], i), operands[1][0], lanes[i]);
    }
    return lanes;
  }
  const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction);
  if (shuffle == nullptr) return std::nullopt;
  llvm::append_range(lanes, operands[1]);
  Lanes result;
  for (const int lane : shuffle->getShuffleMask()) result.push_back(lanes.at(lane));
  return result;
}

/// The callee promises to write these bytes first, so what they held need not be kept.
void Executor::forget_initialised(IrState& state, Term pointer, llvm::Attribute promise) {
  if (!promise.isValid()) return;
  for (const llvm::ConstantRange& bytes : promise.getInitializes()) {
    require_access(
        state,
        state.fill(pointer + pointer.like(bytes.getLower().getZExtValue()), builder_.input(8),
                   pointer.like((bytes.getUpper() - bytes.getLower()).getZExtValue())));
  }
}

Lanes Executor::compute_call(IrState& state, const llvm::CallBase& invocation) {
  const llvm::Function* callee = invocation.getCalledFunction();
  if (callee == nullptr) throw Unmodelled("uses inline assembly or calls through a pointer");
  if (callee->getName() == kCheckFunction) {
    const Term site = scalar(state, invocation.getArgOperand(0));
    record(state.reached, site);
    if (site.constant() && !site.is(0)) state.reached = builder_.boolean(false);
    return {};
  }
  if (invocation.hasOperandBundlesOtherThan({llvm::LLVMContext::OB_convergencectrl}))
    throw Unmodelled("has a call with an operand bundle");
  if (invocation.isLifetimeStartOrEnd()) {
    // A plain variable's life is followed in its shadow.
    const llvm::Value* object =
        invocation.getArgOperand(invocation.arg_size() - 1)->stripPointerCasts();
    const auto* variable = dyn_cast<llvm::AllocaInst>(object);
    if (variable == nullptr) throw Unmodelled("marks the lifetime of what is no variable");
    const uint64_t address = scalar(state, variable).constant().value().get_ui();
    const bool starts = invocation.getIntrinsicID() == llvm::Intrinsic::lifetime_start;
    if (!llvm::isAllocaPromotable(variable)) {
      state.set_alive(address, starts);
    } else if (!starts && variable->getAllocatedType()->isPointerTy()) {
      state.memory.erase(address, space_.size_of_object(address));
    }
    return {};
  }
  if (const auto* intrinsic = dyn_cast<llvm::IntrinsicInst>(&invocation);
      intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic() &&
      invocation.getType()->isVoidTy()) {
    return {};
  }
  if (callee->isDeclaration() && invocation.getType()->isPointerTy()) {
    throw Unmodelled(callee->getName() == "__cxa_allocate_exception"
                         ? "throws an exception"
                         : "calls " + callee->getName().str());
  }
  std::vector<Lanes> arguments;
  for (const llvm::Value* argument : invocation.args()) arguments.push_back(value(state, argument));
  if (llvm::isa<llvm::MemIntrinsic>(invocation)) {
    const auto fill = llvm::isa<llvm::MemSetInst>(invocation) ? &IrState::fill : &IrState::copy;
    require_access(state, (state.*fill)(arguments[0][0], arguments[1][0], arguments[2][0]));
    return {};
  }
  if (callee->getName() == kInObjectFunction)
    return {state.is_in_object(arguments[0][0], arguments[1][0], arguments[2][0], arguments[3][0])};
  if (callee->getName().starts_with(kLoosePrefix)) return {apply(Op::Loose, arguments[0][0])};
  if (callee->getName().starts_with(kOutsidePrefix))
    return outside_.call(invocation, arguments, state);
  if (callee->isDeclaration()) return lift_known_call(invocation, arguments);

  for (unsigned i = 0; i < callee->arg_size(); ++i) {
    if (!callee->getArg(i)->getType()->isPointerTy() || invocation.isByValArgument(i)) continue;
    for (const llvm::AttributeList list : {invocation.getAttributes(), callee->getAttributes()}) {
      doubts_.pass(state, invocation, arguments[i][0], list.getParamAttrs(i));
      forget_initialised(state, arguments[i][0],
                         list.getParamAttr(i, llvm::Attribute::Initializes));
    }
  }
  IrState start(state.reached, space_);
  start.memory = state.memory;
  start.stores = state.stores;
  IrState end = call(*callee, arguments, std::move(start));
  state.reached = end.reached;
  state.memory = std::move(end.memory);
  state.stores = std::move(end.stores);
  Lanes result = end.registers[callee];
  if (invocation.getType()->isPointerTy() && !result.empty()) {
    for (const llvm::AttributeList list : {invocation.getAttributes(), callee->getAttributes()})
      doubts_.pass(state, invocation, result[0], list.getRetAttrs());
  }
  // A call's fast-math flags may pick another version of a library's function.
  if (llvm::isa<llvm::FPMathOperator>(invocation) && invocation.arg_size() > 0) {
    for (Term& lane : result) lane = loosen_if_allowed(invocation, lane);
  }
  return result;
}

}  // namespace modcheck
