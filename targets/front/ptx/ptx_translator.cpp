#include "targets/front/ptx/ptx_translator.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "oracle/errors.h"
#include "targets/front/ptx/ptx_body.h"
#include "targets/front/ptx/ptx_gaps.h"
#include "targets/front/ptx/ptx_parser.h"
#include "targets/front/ptx/ptx_passes.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

namespace {

using llvm::Value;

/// One of `$0`, `$1` and so on, which number the outputs first.
struct AsmOperand {
  /// The constraint's letter. Empty if only the type tells the register's size.
  std::string code;
  /// For an input, the output that it is also.
  std::optional<unsigned> tied;
};

/// Lowers inline PTX in a function of its own, so that a failure leaves the caller as it was.
class InlinePtx {
 public:
  explicit InlinePtx(llvm::CallInst& call)
      : call_(call),
        draft_(llvm::Function::Create(call.getFunctionType(), llvm::GlobalValue::InternalLinkage,
                                      "", call.getModule())),
        builder_(llvm::BasicBlock::Create(call.getContext(), "", draft_)) {}
  InlinePtx(const InlinePtx&) = delete;
  InlinePtx& operator=(const InlinePtx&) = delete;
  ~InlinePtx() { draft_->eraseFromParent(); }

  /// Throws Unmodelled or InputError for what it does not understand.
  void replace_call(const std::string& text, std::vector<AsmOperand> operands) {
    const PtxFunction function = parse_inline_ptx(text);
    const PtxFile no_file;
    PtxSurroundings surroundings{.file = no_file};
    PtxBody body(builder_, surroundings, function);
    llvm::Type* type = call_.getType();
    const llvm::ArrayRef<llvm::Type*> outputs =
        type->isStructTy() || type->isVoidTy() ? type->subtypes() : llvm::ArrayRef(type);
    operands.resize(outputs.size() + call_.arg_size());
    bind_operands(body.frame(), operands, outputs);
    body.lower();
    Value* result = type->isVoidTy() ? nullptr : llvm::Constant::getNullValue(type);
    for (unsigned i = 0; i < outputs.size(); ++i) {
      Value* bits = body.frame().read({PtxOperand::Kind::Name, numbered(i)}, bits_of(outputs[i]));
      Value* output = builder_.CreateBitOrPointerCast(bits, outputs[i]);
      result = type->isStructTy() ? builder_.CreateInsertValue(result, output, i) : output;
    }
    builder_.CreateRet(result);
    simplify_ptx(*draft_);
    finish_ptx(*draft_);
    // A variable in memory would have to move to the caller's entry.
    const auto is_variable = [](const llvm::Instruction& x) {
      return llvm::isa<llvm::AllocaInst>(x);
    };
    if (first_ptx_gap(*draft_) || llvm::any_of(draft_->getEntryBlock(), is_variable) ||
        !surroundings.statics.empty())
      PtxInstruction::fail();
    move_into_caller();
  }

 private:
  static std::string numbered(unsigned i) { return "$" + std::to_string(i); }

  llvm::Type* bits_of(llvm::Type* type) {
    const unsigned bits =
        type->isPointerTy() ? 64 : type->getPrimitiveSizeInBits().getKnownMinValue();
    if (bits == 0 || type->isScalableTy()) PtxInstruction::fail();
    return builder_.getIntNTy(bits);
  }

  /// An immediate is text in the instruction, so it has every width.
  llvm::Type* register_type(const std::string& code, llvm::Type* type) {
    static const std::map<std::string, unsigned> kWidths{
        {"c", 16}, {"h", 16}, {"r", 32}, {"f", 32}, {"l", 64}, {"d", 64}, {"n", 64}, {"i", 64}};
    const auto width = kWidths.find(code);
    return builder_.getIntNTy(
        std::max(bits_of(type)->getIntegerBitWidth(), width == kWidths.end() ? 0 : width->second));
  }

  void bind_operands(PtxFrame& frame, const std::vector<AsmOperand>& operands,
                     llvm::ArrayRef<llvm::Type*> outputs) {
    for (unsigned i = 0; i < operands.size(); ++i) {
      const bool is_input = i >= outputs.size();
      Value* input = is_input ? draft_->getArg(i - outputs.size()) : nullptr;
      // The compiler takes an input's register for unchanged.
      PtxSymbol symbol{.space = "reg", .is_read_only = is_input};
      if (operands[i].tied) {
        symbol = frame.symbol(numbered(*operands[i].tied));
      } else {
        symbol.address = builder_.CreateAlloca(
            register_type(operands[i].code, is_input ? input->getType() : outputs[i]));
      }
      frame.bind(numbered(i), symbol);
      if (!is_input) continue;
      auto* constant = llvm::dyn_cast<llvm::ConstantInt>(call_.getArgOperand(i - outputs.size()));
      if (constant != nullptr) input = constant;
      if (input->getType() == builder_.getPtrTy(kPtxGlobal))
        input = builder_.CreateAddrSpaceCast(input, builder_.getPtrTy());
      input = builder_.CreateBitOrPointerCast(input, bits_of(input->getType()));
      llvm::Type* type = llvm::cast<llvm::AllocaInst>(symbol.address)->getAllocatedType();
      builder_.CreateStore(builder_.CreateSExtOrTrunc(input, type), symbol.address);
    }
  }

  /// LLVM's inliner would simplify as it copies, and so drop what is unspecified.
  void move_into_caller() {
    llvm::ReturnInst* exit = nullptr;
    for (llvm::Instruction& instruction : llvm::instructions(*draft_)) {
      copy_location(call_, instruction);
      if (auto* found = llvm::dyn_cast<llvm::ReturnInst>(&instruction)) exit = found;
    }
    if (exit == nullptr) PtxInstruction::fail();
    for (llvm::Argument& argument : draft_->args())
      argument.replaceAllUsesWith(call_.getArgOperand(argument.getArgNo()));
    if (Value* result = exit->getReturnValue()) call_.replaceAllUsesWith(result);
    llvm::BasicBlock* before = call_.getParent();
    llvm::BasicBlock* first = &draft_->getEntryBlock();
    if (draft_->size() == 1) {
      before->splice(call_.getIterator(), first, first->begin(), exit->getIterator());
    } else {
      llvm::BasicBlock* after = before->splitBasicBlock(&call_);
      before->getTerminator()->setSuccessor(0, first);
      llvm::IRBuilder<>(exit).CreateBr(after);
      exit->eraseFromParent();
      before->getParent()->splice(after->getIterator(), draft_);
    }
    call_.eraseFromParent();
  }

  llvm::CallInst& call_;
  llvm::Function* draft_;
  llvm::IRBuilder<> builder_;
};

/// `llvm.nvvm.ldg.global.*` and its like take a pointer and its alignment.
void replace_by_load(llvm::CallInst& call) {
  const auto* alignment = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(1));
  if (alignment == nullptr || !alignment->getValue().isPowerOf2()) return;
  llvm::LoadInst* load = llvm::IRBuilder<>(&call).CreateAlignedLoad(
      call.getType(), call.getArgOperand(0), alignment->getAlignValue());
  copy_location(call, *load);
  call.replaceAllUsesWith(load);
  call.eraseFromParent();
}

void translate_call(llvm::CallInst& call) {
  const auto* code = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand());
  if (code == nullptr) {
    const llvm::StringRef name = call.getCalledOperand()->getName();
    if (name.starts_with("llvm.nvvm.ldg.global.") || name.starts_with("llvm.nvvm.ldu.global."))
      return replace_by_load(call);
    const std::optional<std::string> text = ptx_of_intrinsic(name, call.arg_size());
    if (text && !call.getType()->isVoidTy()) InlinePtx(call).replace_call(*text, {});
    return;
  }
  const llvm::InlineAsm::ConstraintInfoVector constraints = code->ParseConstraints();
  std::vector<AsmOperand> operands(constraints.size());
  for (const auto& [i, constraint] : llvm::enumerate(constraints)) {
    if (constraint.isIndirect || constraint.Codes.size() != 1) return;
    operands[i].code = constraint.Codes[0];
    if (constraint.hasMatchingInput()) operands[constraint.MatchingInput].tied = i;
  }
  InlinePtx(call).replace_call(std::string(code->getAsmString()), std::move(operands));
}

}  // namespace

void translate_ptx(llvm::Module& module) {
  std::vector<llvm::CallInst*> calls;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) calls.push_back(call);
    }
  }
  // From the last, so that each split of a block moves only what no earlier one moved.
  for (llvm::CallInst* call : llvm::reverse(calls)) {
    try {
      translate_call(*call);
    } catch (const Unmodelled&) {
      continue;
    } catch (const InputError&) {
      continue;
    }
  }
}

}  // namespace modcheck
