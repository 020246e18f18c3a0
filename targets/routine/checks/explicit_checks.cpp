#include "targets/routine/checks/explicit_checks.h"

#include <fmt/format.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstVisitor.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "targets/routine/checks/poison_rules.h"
#include "targets/routine/checks/shadow.h"
#include "targets/routine/checks/stored_poison.h"
#include "targets/routine/checks/undef.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/buffer_checks.h"

namespace modcheck {
namespace {

using llvm::Instruction;
using llvm::Value;

/// The shadow of a local variable that nothing has been stored in.
constexpr uint32_t kUninitialised = ~0U;
constexpr auto kBrokenPrecondition = "a broken precondition of the standard library";
constexpr auto kUnspecifiedKind = "modcheck.unspecified";

/// Drops attributes that would let the optimiser assume what the checks are there to test.
template <class Holder>
void drop_assumptions(Holder& holder) {
  using A = llvm::Attribute;
  llvm::AttributeMask mask;
  for (const A::AttrKind kind :
       {A::NoUndef, A::Range, A::NoFPClass, A::Returned, A::MustProgress, A::WillReturn, A::Memory,
        A::Speculatable, A::NoSync, A::NoFree, A::NonNull, A::Dereferenceable}) {
    mask.addAttribute(kind);
  }
  mask.addAttribute("no-nans-fp-math").addAttribute("no-infs-fp-math");
  holder.removeFnAttrs(mask);
  holder.removeRetAttrs(mask);
  for (unsigned i = 0; i < holder.arg_size(); ++i) holder.removeParamAttrs(i, mask);
}

std::optional<std::string> abort_cause(const llvm::Function& callee) {
  const llvm::StringRef name = callee.getName();
  if (!callee.isDeclaration()) return std::nullopt;
  if (name == "__assert_fail" || name == "__assertfail") return "a failed assertion";
  if (name.contains("__glibcxx_assert_fail")) return kBrokenPrecondition;
  if (name == "llvm.trap" || name == "llvm.ubsantrap" || name == "llvm.debugtrap") return "a trap";
  constexpr std::array kEnders{"abort", "exit", "_exit", "_Exit", "quick_exit"};
  if (llvm::is_contained(kEnders, name)) return fmt::format("a call to {}", name.str());
  return std::nullopt;
}

/// Each visit adds the checks that go before its instruction, and returns the poison that the
/// result inherits, or null if there is no result.
class FunctionChecker : public llvm::InstVisitor<FunctionChecker, Value*> {
 public:
  FunctionChecker(llvm::Function& function, Platform platform, bool follows_memory,
                  SiteMaker& sites)
      : function_(function),
        promises_(promises_of(platform)),
        sites_(sites),
        builder_(function.getContext()) {
    if (follows_memory) memory_.emplace(builder_);
  }

  void run() {
    llvm::EliminateUnreachableBlocks(function_);
    freeze_masked_undef(function_);
    std::vector<Instruction*> instructions;
    for (llvm::BasicBlock* block : llvm::ReversePostOrderTraversal<llvm::Function*>(&function_)) {
      for (Instruction& instruction : *block) instructions.push_back(&instruction);
    }
    current_ = instructions.front();
    builder_.SetInsertPoint(current_);
    if (memory_ && function_.getName() == kEntry) memory_->reset();
    for (llvm::Argument& argument : function_.args()) receive(argument);
    for (Instruction* instruction : instructions) process(*instruction);
    for (auto& [phi, shadow] : phis_) {
      current_ = phi;
      for (llvm::Use& value : phi->incoming_values()) {
        shadow->addIncoming(shadow_of(value), phi->getIncomingBlock(value));
      }
    }
    // These make poison even without flags, and real poison would spread into the checks.
    for (Instruction* instruction : needs_freezing_) {
      builder_.SetInsertPoint(instruction->getNextNode());
      Value* frozen = builder_.CreateFreeze(instruction);
      instruction->replaceUsesWithIf(frozen,
                                     [&](llvm::Use& use) { return use.getUser() != frozen; });
    }
  }

  Value* visitInstruction(Instruction& instruction) {
    if (instruction.getType()->isVoidTy()) return nullptr;
    Value* shadow = Shadows::clean(instruction.getType());
    for (llvm::Use& operand : instruction.operands()) {
      shadow = shadows_.first(shadow, shadows_.reshape(shadow_of(operand), instruction.getType()));
    }
    return shadow;
  }

  Value* visitBinaryOperator(llvm::BinaryOperator& instruction) {
    Value* inherited = visitInstruction(instruction);
    if (!instruction.isIntDivRem()) return inherited;
    Value* a = instruction.getOperand(0);
    Value* b = instruction.getOperand(1);
    const unsigned opcode = instruction.getOpcode();
    const Hazard hazard =
        promises_.bad_arithmetic_has_a_value ? Hazard::Unspecified : Hazard::Undefined;
    Value* fault =
        shadows_.first(shadow_of(instruction.getOperandUse(1)),
                       shadows_.where(builder_.CreateIsNull(b), site("division by zero", hazard)));
    if (opcode == Instruction::SDiv || opcode == Instruction::SRem) {
      const SiteId overflow =
          site(opcode == Instruction::SDiv ? "INT_MIN / -1" : "INT_MIN % -1", hazard);
      // A poison dividend may be any number, the lowest included.
      Value* dividend = shadows_.first(inherited, shadows_.where(is_lowest(builder_, a), overflow));
      Value* minus_one = builder_.CreateICmpEQ(b, llvm::Constant::getAllOnesValue(b->getType()));
      fault = shadows_.first(
          fault, builder_.CreateSelect(minus_one, dividend, Shadows::clean(b->getType())));
    }
    if (!promises_.bad_arithmetic_has_a_value) {
      check(fault);
      return inherited;
    }
    instruction.setOperand(1, builder_.CreateSelect(builder_.CreateIsNull(fault), b,
                                                    llvm::ConstantInt::get(b->getType(), 1)));
    return shadows_.first(inherited, fault);
  }

  Value* visitSelectInst(llvm::SelectInst& select) {
    Value* condition = shadows_.reshape(operand_shadow(0), select.getType());
    Value* if_true = operand_shadow(1);
    Value* if_false = operand_shadow(2);
    return shadows_.first(condition,
                          if_true == if_false
                              ? if_true
                              : builder_.CreateSelect(select.getCondition(), if_true, if_false));
  }

  Value* visitPHINode(llvm::PHINode& phi) {
    return phis_.emplace_back(&phi, builder_.CreatePHI(shadow_type(phi.getType()), 2)).second;
  }

  /// `freeze poison` is the lifter's sign for bits that may be anything.
  Value* visitFreezeInst(llvm::FreezeInst& freeze) {
    Value* shadow = operand_shadow(0);
    if (freeze.getType()->isAggregateType()) shadow = shadows_.any(shadow);
    freeze.setOperand(
        0, builder_.CreateSelect(builder_.CreateIsNull(shadow), freeze.getOperand(0),
                                 builder_.CreateFreeze(llvm::PoisonValue::get(freeze.getType()))));
    return Shadows::clean(freeze.getType());
  }

  Value* visitExtractValueInst(llvm::ExtractValueInst& extract) {
    return builder_.CreateExtractValue(operand_shadow(0), extract.getIndices());
  }

  Value* visitInsertValueInst(llvm::InsertValueInst& insert) {
    return builder_.CreateInsertValue(operand_shadow(0), operand_shadow(1), insert.getIndices());
  }

  Value* visitExtractElementInst(llvm::ExtractElementInst& extract) {
    Value* bad_index = guard_lane(1);
    return shadows_.first(bad_index,
                          builder_.CreateExtractElement(operand_shadow(0), extract.getOperand(1)));
  }

  Value* visitInsertElementInst(llvm::InsertElementInst& insert) {
    Value* bad_index = shadows_.reshape(guard_lane(2), insert.getType());
    return shadows_.first(
        bad_index,
        builder_.CreateInsertElement(operand_shadow(0), operand_shadow(1), insert.getOperand(2)));
  }

  Value* visitShuffleVectorInst(llvm::ShuffleVectorInst& shuffle) {
    llvm::SmallVector<int> mask(shuffle.getShuffleMask());
    llvm::SmallVector<uint32_t> unset;
    for (int& lane : mask) {
      unset.push_back(lane < 0 ? site("a poison lane") : 0);
      lane = std::max(lane, 0);
    }
    shuffle.setShuffleMask(mask);
    return shadows_.first(llvm::ConstantDataVector::get(function_.getContext(), unset),
                          builder_.CreateShuffleVector(operand_shadow(0), operand_shadow(1), mask));
  }

  Value* visitAllocaInst(llvm::AllocaInst& variable) {
    llvm::Type* type = variable.getAllocatedType();
    if (!type->isAggregateType() && llvm::isAllocaPromotable(&variable)) {
      variable_shadows_[&variable] =
          builder_.CreateAlloca(shadow_type(type), variable.getAddressSpace(), nullptr);
      forget(&variable);
    }
    return visitInstruction(variable);
  }

  Value* visitLoadInst(llvm::LoadInst& load) {
    check(operand_shadow(0));
    Value* slot = variable_shadows_.lookup(load.getPointerOperand());
    if (slot == nullptr) {
      return memory_ ? memory_->load(load.getPointerOperand(), load.getType())
                     : Shadows::clean(load.getType());
    }
    llvm::Type* type = shadow_type(load.getType());
    Value* shadow = builder_.CreateLoad(type, slot);
    return builder_.CreateSelect(
        builder_.CreateICmpEQ(shadow, llvm::ConstantInt::get(type, kUninitialised)),
        llvm::ConstantInt::get(type, site("a value that was never set")), shadow);
  }

  Value* visitStoreInst(llvm::StoreInst& store) {
    check(operand_shadow(1));
    if (Value* slot = variable_shadows_.lookup(store.getPointerOperand())) {
      builder_.CreateStore(operand_shadow(0), slot);
    } else if (memory_ && !store.hasMetadata(kStoresInBuffer)) {
      Value* shadow = operand_shadow(0);
      memory_->store(store.getPointerOperand(), store.getValueOperand()->getType(), shadow);
    } else {
      check(operand_shadow(0));
    }
    return nullptr;
  }

  Value* visitMemIntrinsic(llvm::MemIntrinsic& fill) {
    visitCallBase(fill);
    if (!memory_) return nullptr;
    auto* copy = llvm::dyn_cast<llvm::MemTransferInst>(&fill);
    Value* site = copy != nullptr ? memory_->site_in(copy->getRawSource(), fill.getLength())
                                  : builder_.getInt32(0);
    if (fill.hasMetadata(kStoresInBuffer)) {
      check(site);
    } else {
      memory_->mark(fill.getRawDest(), fill.getLength(), site);
    }
    return nullptr;
  }

  Value* visitBranchInst(llvm::BranchInst& branch) {
    if (branch.isConditional()) {
      check(operand_shadow(0));
      require_set(0);
    }
    branch.setMetadata(llvm::LLVMContext::MD_loop, nullptr);
    return nullptr;
  }

  Value* visitSwitchInst(llvm::SwitchInst& /*instruction*/) {
    check(operand_shadow(0));
    require_set(0);
    return nullptr;
  }

  Value* visitUnreachableInst(llvm::UnreachableInst& /*instruction*/) {
    check(builder_.getInt32(site(kReachesUnreachable)));
    return nullptr;
  }

  Value* visitReturnInst(llvm::ReturnInst& instruction) {
    Value* value = instruction.getReturnValue();
    if (function_.doesNotReturn()) check(builder_.getInt32(site("a return under noreturn")));
    if (value == nullptr) return nullptr;
    for (llvm::Argument& argument : function_.args()) {
      if (!argument.hasReturnedAttr() || !value->getType()->isIntegerTy()) continue;
      check(shadows_.where(builder_.CreateICmpNE(value, &argument),
                           site("a result that is not the `returned` argument")));
    }
    const llvm::AttributeSet attributes = function_.getAttributes().getRetAttrs();
    Value* shadow = with_rules(operand_shadow(0), attribute_rules(builder_, value, attributes));
    if (attributes.hasAttribute(llvm::Attribute::NoUndef) && function_.getName() != kEntry)
      require_set(0);
    if (function_.getName() == kEntry || !passes_poison(function_, attributes)) {
      check(shadow);
    } else {
      builder_.CreateStore(shadow, mailbox(function_, -1));
    }
    return nullptr;
  }

  Value* visitCallBase(llvm::CallBase& call) {
    llvm::Function* callee = call.getCalledFunction();
    if (callee != nullptr && callee->getName() == kCheckFunction) {
      check(operand_shadow(0));
      return nullptr;
    }
    if (const auto cause = callee != nullptr ? abort_cause(*callee) : std::nullopt) {
      const Hazard hazard =
          promises_.can_abort && *cause != kBrokenPrecondition ? Hazard::Abort : Hazard::Undefined;
      check(builder_.getInt32(site(*cause, hazard)));
      return nullptr;
    }
    if (call.isLifetimeStartOrEnd()) {
      forget(call.getArgOperand(call.arg_size() - 1));
      return nullptr;
    }
    if (call.getIntrinsicID() == llvm::Intrinsic::assume) {
      check(operand_shadow(0));
      check(shadows_.where(builder_.CreateNot(call.getArgOperand(0)), site("a false assumption")));
      return nullptr;
    }
    const bool is_pure = callee != nullptr && callee->isIntrinsic() && !call.getType()->isVoidTy();
    for (llvm::Use& argument : call.args()) {
      const unsigned i = argument.getOperandNo();
      const llvm::AttributeSet attributes = call.getAttributes().getParamAttrs(i);
      Value* shadow =
          with_rules(shadow_of(argument), attribute_rules(builder_, argument, attributes));
      if (attributes.hasAttribute(llvm::Attribute::NoUndef)) require_set(i);
      if (memory_ && call.isByValArgument(i))
        check(memory_->load(argument, call.getParamByValType(i)));
      if (callee != nullptr && i < callee->arg_size() && passes_poison(*callee, attributes)) {
        builder_.CreateStore(shadow, mailbox(*callee, static_cast<int>(i)));
      } else if (!is_pure || attributes.hasAttribute(llvm::Attribute::NoUndef)) {
        check(shadow);
      }
    }
    if (is_pure) return visitInstruction(call);
    return call.getType()->isVoidTy() ? nullptr : Shadows::clean(call.getType());
  }

 private:
  SiteId site(std::string_view what, Hazard hazard = Hazard::Undefined) {
    return sites_.add(hazard, what, *current_);
  }

  void check(Value* shadow) { emit_check(builder_, shadows_.any(shadow)); }

  void require_set(unsigned operand) {
    llvm::MDNode* number = llvm::MDNode::get(
        function_.getContext(), llvm::ConstantAsMetadata::get(builder_.getInt32(operand)));
    current_->setMetadata(kMustBeSet,
                          llvm::MDNode::concatenate(current_->getMetadata(kMustBeSet), number));
  }

  /// An undef or poison constant is replaced by zeros here, and lives on in the shadow.
  Value* shadow_of(llvm::Use& use) {
    if (Value* known = use_shadows_.lookup(&use)) return known;
    if (Value* known = value_shadows_.lookup(use.get())) return known;
    auto* constant = llvm::dyn_cast<llvm::Constant>(use.get());
    if (constant == nullptr ||
        Shadows::of_constant(constant, builder_.getInt32(1))->isNullValue()) {
      return Shadows::clean(use->getType());
    }
    llvm::Constant* zero = llvm::Constant::getNullValue(use->getType()->getScalarType());
    use.set(llvm::isa<llvm::UndefValue>(constant)
                ? llvm::Constant::getNullValue(use->getType())
                : llvm::Constant::replaceUndefsWith(constant, zero));
    const llvm::MDNode* cause = current_->getMetadata(kUnspecifiedKind);
    const SiteId id = cause == nullptr
                          ? site("an undef or poison value")
                          : site(llvm::cast<llvm::MDString>(cause->getOperand(0))->getString(),
                                 Hazard::Unspecified);
    return use_shadows_[&use] = Shadows::of_constant(constant, builder_.getInt32(id));
  }

  Value* operand_shadow(unsigned i) { return shadow_of(current_->getOperandUse(i)); }

  Value* with_rules(Value* shadow, const std::vector<PoisonRule>& rules) {
    for (const PoisonRule& rule : rules) {
      const bool has_some_value =
          promises_.bad_arithmetic_has_a_value && rule.cause == std::string_view(kBadConversion);
      Value* made = shadows_.where(
          rule.holds, site(rule.cause, has_some_value ? Hazard::Unspecified : Hazard::Undefined));
      shadow = shadows_.first(shadow, shadows_.reshape(made, shadow->getType()));
    }
    return shadow;
  }

  /// Makes the lane index in operand `i` valid, and returns the poison that it would have caused.
  Value* guard_lane(unsigned i) {
    Value* inherited = operand_shadow(i);
    Value* index = builder_.CreateZExt(current_->getOperand(i), builder_.getIntNTy(128));
    const unsigned lanes = llvm::cast<llvm::VectorType>(current_->getOperand(0)->getType())
                               ->getElementCount()
                               .getKnownMinValue();
    Value* past_end = builder_.CreateICmpUGE(index, builder_.getIntN(128, lanes));
    current_->setOperand(i,
                         builder_.CreateSelect(past_end, builder_.getInt32(0),
                                               builder_.CreateTrunc(index, builder_.getInt32Ty())));
    return shadows_.first(inherited, shadows_.where(past_end, site("a lane index out of range")));
  }

  void forget(Value* variable) {
    if (llvm::AllocaInst* slot = variable_shadows_.lookup(variable)) {
      builder_.CreateStore(llvm::ConstantInt::get(slot->getAllocatedType(), kUninitialised), slot);
    }
  }

  static bool passes_poison(const llvm::Function& function, llvm::AttributeSet attributes) {
    return !function.isDeclaration() && !function.hasAddressTaken() &&
           function.getName() != kEntry && !attributes.hasAttribute(llvm::Attribute::NoUndef);
  }

  /// The global that carries the shadow of an argument, or for -1 of the result.
  static llvm::Constant* mailbox(llvm::Function& function, int index) {
    if (!function.hasName()) function.setName("unnamed");
    return poison_global(
        *function.getParent(), fmt::format("{}.{}", function.getName().str(), index + 1),
        shadow_type(index < 0 ? function.getReturnType() : function.getArg(index)->getType()));
  }

  Value* collect(llvm::Function& function, int index, llvm::Type* type) {
    Value* shadow = builder_.CreateLoad(shadow_type(type), mailbox(function, index));
    builder_.CreateStore(Shadows::clean(type), mailbox(function, index));
    return shadow;
  }

  void receive(llvm::Argument& argument) {
    const llvm::AttributeSet attributes =
        function_.getAttributes().getParamAttrs(argument.getArgNo());
    Value* shadow =
        passes_poison(function_, {})
            ? collect(function_, static_cast<int>(argument.getArgNo()), argument.getType())
            : Shadows::clean(argument.getType());
    settle(argument, with_rules(shadow, attribute_rules(builder_, &argument, attributes)),
           attributes);
  }

  void settle(Value& value, Value* shadow, llvm::AttributeSet attributes) {
    if (attributes.hasAttribute(llvm::Attribute::NoUndef)) {
      check(shadow);
    } else {
      value_shadows_[&value] = shadow;
    }
  }

  void process(Instruction& instruction) {
    current_ = &instruction;
    builder_.SetInsertPoint(&instruction);
    Value* shadow = visit(instruction);
    auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
    if (shadow != nullptr) {
      if (auto* invoke = llvm::dyn_cast<llvm::InvokeInst>(&instruction)) {
        llvm::SplitEdge(invoke->getParent(), invoke->getNormalDest());
      }
      const auto next = instruction.getInsertionPointAfterDef();
      if (!next) return;
      builder_.SetInsertPoint(*next);
      llvm::AttributeSet attributes;
      if (call != nullptr) {
        attributes = call->getAttributes().getRetAttrs();
        llvm::Function* callee = call->getCalledFunction();
        if (callee != nullptr && passes_poison(*callee, {}))
          shadow = collect(*callee, -1, call->getType());
      }
      shadow = with_rules(shadow, poison_rules(builder_, instruction));
      if (instruction.hasMetadata(llvm::LLVMContext::MD_noundef)) check(shadow);
      settle(instruction, with_rules(shadow, attribute_rules(builder_, &instruction, attributes)),
             attributes);
      if (instruction.isShift() || llvm::isa<llvm::FPToSIInst, llvm::FPToUIInst>(instruction)) {
        needs_freezing_.push_back(&instruction);
      }
    }
    instruction.dropPoisonGeneratingAnnotations();
    instruction.setMetadata(llvm::LLVMContext::MD_noundef, nullptr);
    if (call != nullptr) drop_assumptions(*call);
  }

  llvm::Function& function_;
  const Promises& promises_;
  SiteMaker& sites_;
  llvm::IRBuilder<> builder_;
  Shadows shadows_{builder_};
  /// Without it, only plain local variables hold poison, and storing it elsewhere is the harm.
  std::optional<StoredPoison> memory_;
  Instruction* current_ = nullptr;
  llvm::DenseMap<const Value*, Value*> value_shadows_;
  llvm::DenseMap<const llvm::Use*, Value*> use_shadows_;
  llvm::DenseMap<const Value*, llvm::AllocaInst*> variable_shadows_;
  std::vector<std::pair<llvm::PHINode*, llvm::PHINode*>> phis_;
  std::vector<Instruction*> needs_freezing_;
};

}  // namespace

void emit_check(llvm::IRBuilderBase& builder, Value* site) {
  if (site == builder.getInt32(0)) return;
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  builder.CreateCall(
      module.getOrInsertFunction(kCheckFunction, builder.getVoidTy(), builder.getInt32Ty()), site);
}

Value* unspecified_where(llvm::IRBuilderBase& builder, Value* condition, Value* value,
                         const char* cause) {
  llvm::LLVMContext& context = builder.getContext();
  Instruction* choice = builder.Insert(
      llvm::SelectInst::Create(condition, llvm::PoisonValue::get(value->getType()), value));
  choice->setMetadata(kUnspecifiedKind,
                      llvm::MDNode::get(context, llvm::MDString::get(context, cause)));
  return choice;
}

llvm::Constant* poison_global(llvm::Module& module, const std::string& name, llvm::Type* type) {
  const std::string full_name = fmt::format("{}.{}", kPoisonGlobalPrefix, name);
  return module.getOrInsertGlobal(full_name, type, [&] {
    return new llvm::GlobalVariable(module, type, false, llvm::GlobalValue::InternalLinkage,
                                    llvm::Constant::getNullValue(type), full_name);
  });
}

void make_checks_explicit(llvm::Module& module, const IrRequest& request, SiteMaker& sites) {
  // In C and C++ the harm is done before a store, and an array's elements are the result.
  const bool follows_memory = (!request.is_from_clang || request.platform == Platform::OpenCl) &&
                              !is_array_form(*module.getFunction(kEntry));
  for (llvm::Function& function : module) {
    if (!function.isDeclaration())
      FunctionChecker(function, request.platform, follows_memory, sites).run();
  }
  for (llvm::Function& function : module) {
    if (!function.isIntrinsic()) drop_assumptions(function);
  }
}

}  // namespace modcheck
