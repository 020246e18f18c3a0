#include "targets/routine/platforms/device_ir.h"

#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Local.h>

#include "targets/front/ptx/ptx_instruction.h"
#include "targets/front/ptx/ptx_translator.h"

namespace modcheck {

namespace {

using llvm::Value;

bool flushes_singles(const llvm::Function& function) {
  return function.getDenormalMode(llvm::APFloat::IEEEsingle()) ==
         llvm::DenormalMode::getPreserveSign();
}

/// Gives a declared function a body of its own.
template <class Compute>
void define(llvm::Function& function, Compute compute) {
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(function.getContext(), "", &function));
  llvm::SmallVector<Value*> operands(llvm::make_pointer_range(function.args()));
  function.setLinkage(llvm::GlobalValue::InternalLinkage);
  builder.CreateRet(compute(builder, operands));
}

/// Calls the C function of this name. Halves go through singles, which changes no exact result.
void forward_to_c(llvm::Function& function, llvm::StringRef name, bool is_exact) {
  define(function, [&](llvm::IRBuilder<>& builder, llvm::SmallVector<Value*>& operands) {
    const bool is_double = function.getReturnType()->isDoubleTy();
    llvm::Type* type = is_double ? builder.getDoubleTy() : builder.getFloatTy();
    for (Value*& operand : operands) operand = builder.CreateFPExt(operand, type);
    llvm::CallInst* call = builder.CreateCall(
        function.getParent()->getOrInsertFunction(
            name.str() + (is_double ? "" : "f"),
            llvm::FunctionType::get(type, std::vector(operands.size(), type), false)),
        operands);
    call->setHasApproxFunc(!is_exact);
    return builder.CreateFPTrunc(call, function.getReturnType());
  });
}

/// libdevice gives a value where CUDA's headers say that these are undefined.
void define_partial_function(llvm::Function& function, llvm::StringRef name, bool flushes) {
  static const llvm::Regex kConversion("^(float|double)2(u?)(int|ll)_r([nzud])$");
  llvm::SmallVector<llvm::StringRef> parts;
  if (name == "abs" || name == "llabs") {
    define(function, [](llvm::IRBuilder<>& builder, llvm::SmallVector<Value*>& operands) {
      return builder.CreateBinaryIntrinsic(llvm::Intrinsic::abs, operands[0], builder.getTrue());
    });
  } else if (kConversion.match(name, &parts)) {
    define(function, [&](llvm::IRBuilder<>& builder, llvm::SmallVector<Value*>& operands) {
      Value* x = operands[0];
      if (flushes && x->getType()->isFloatTy())
        x = builder.CreateSelect(
            builder.CreateFCmpOLT(
                builder.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, x),
                llvm::ConstantFP::get(x->getType(), std::numeric_limits<float>::min())),
            llvm::Constant::getNullValue(x->getType()), x);
      constexpr std::array kRoundings{llvm::Intrinsic::roundeven, llvm::Intrinsic::trunc,
                                      llvm::Intrinsic::ceil, llvm::Intrinsic::floor};
      x = builder.CreateUnaryIntrinsic(kRoundings[llvm::StringRef("nzud").find(parts[4])], x);
      return builder.CreateCast(
          parts[2].empty() ? llvm::Instruction::FPToSI : llvm::Instruction::FPToUI, x,
          function.getReturnType());
    });
  }
}

/// ROCm's library, whose own code needs instructions that only its GPUs have.
void define_rocm_function(llvm::Function& function) {
  constexpr std::array kExact{"fmod", "remainder", "fabs", "floor", "ceil",     "trunc",    "round",
                              "rint", "nearbyint", "fmin", "fmax",  "copysign", "nextafter"};
  constexpr std::array kInexact{"fma", "sqrt", "exp", "exp2", "log", "log2", "log10", "pow"};
  llvm::StringRef name = function.getName();
  if (name == "__ockl_mul24_i32" || name == "__ockl_mul24_u32") {
    return define(function, [&](llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> operands) {
      const auto low = [&](Value* x) {
        return builder.CreateIntCast(builder.CreateTrunc(x, builder.getIntNTy(24)), x->getType(),
                                     name.ends_with("i32"));
      };
      return builder.CreateMul(low(operands[0]), low(operands[1]));
    });
  }
  if (name.starts_with("__ockl_mul_hi_")) {
    return define(function, [&](llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> operands) {
      const unsigned bits = function.getReturnType()->getIntegerBitWidth();
      const auto wide = [&](Value* x) {
        return builder.CreateIntCast(x, builder.getIntNTy(2 * bits),
                                     name.drop_back(2).ends_with("i"));
      };
      return builder.CreateTrunc(
          builder.CreateLShr(builder.CreateMul(wide(operands[0]), wide(operands[1])), bits),
          function.getReturnType());
    });
  }
  if (name.starts_with("__ocml_isnan_f") || name.starts_with("__ocml_isinf_f")) {
    return define(function, [&](llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> operands) {
      return builder.CreateZExt(
          builder.createIsFPClass(operands[0], name.contains("nan") ? llvm::fcNan : llvm::fcInf),
          function.getReturnType());
    });
  }
  if (name == "__ockl_clz_u32" || name == "__ockl_clz_u64") {
    return define(function, [&](llvm::IRBuilder<>& builder, llvm::ArrayRef<Value*> operands) {
      return builder.CreateZExtOrTrunc(
          builder.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, operands[0], builder.getFalse()),
          function.getReturnType());
    });
  }
  if (!name.consume_front("__ocml_") || !function.getReturnType()->isFloatingPointTy()) return;
  name = name.rsplit('_').first;
  const bool is_exact =
      llvm::is_contained(kExact, name) || (name == "fma" && !function.getReturnType()->isHalfTy());
  if (name == "nextafter" && function.getReturnType()->isHalfTy()) return;
  if (is_exact || llvm::is_contained(kInexact, name)) forward_to_c(function, name, is_exact);
}

void flush_subnormals(llvm::Function& function) {
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    if (!llvm::isa<llvm::BinaryOperator, llvm::FCmpInst>(instruction) ||
        !instruction.getOperand(0)->getType()->isFloatTy())
      continue;
    llvm::IRBuilder<> builder(&instruction);
    llvm::Instruction* copy = instruction.clone();
    for (llvm::Use& operand : copy->operands()) operand.set(flushed(builder, operand));
    builder.Insert(copy);
    instruction.replaceAllUsesWith(copy->getType()->isFloatTy() ? flushed(builder, copy) : copy);
    instruction.eraseFromParent();
  }
}

}  // namespace

bool flushes_singles(const llvm::Module& module) {
  const auto* flag =
      llvm::mdconst::extract_or_null<llvm::ConstantInt>(module.getModuleFlag("nvvm-reflect-ftz"));
  return (flag != nullptr && !flag->isZero()) ||
         llvm::any_of(module,
                      [](const llvm::Function& function) { return flushes_singles(function); });
}

void use_c_assertions(llvm::Module& module) {
  llvm::Function* rocms = module.getFunction("__assert_fail");
  llvm::Function* cudas = module.getFunction("__assertfail");
  if (cudas != nullptr && !cudas->isDeclaration()) cudas = nullptr;
  // Both begin with the arguments of the C library's. CUDA's headers may wrap theirs in the other.
  if (rocms != nullptr && cudas != nullptr) rocms->setName("assert");
  if (llvm::Function* handler = cudas != nullptr ? cudas : rocms) {
    handler->deleteBody();
    handler->setComdat(nullptr);
    handler->setName("__assert_fail");
  }
}

void use_c_library(llvm::Module& module) {
  const bool flushes = flushes_singles(module);
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    llvm::StringRef name = function.getName();
    if (!function.isDeclaration()) continue;
    if (name == "vprintf") {
      define(function, [](llvm::IRBuilder<>& builder, auto&) { return builder.getInt32(0); });
    } else if (name.consume_front("__nv_")) {
      define_partial_function(function, name, flushes);
      if (function.getReturnType()->isFloatTy()) name.consume_back("f");
      if (name != "fmod" && name != "remainder" && name != "round") continue;
      forward_to_c(function, name, !flushes || function.getReturnType()->isDoubleTy());
    } else {
      define_rocm_function(function);
    }
  }
}

void configure_libdevice(llvm::Module& library, bool flushes) {
  for (llvm::Function& function : library) {
    if (function.isDeclaration()) continue;
    if (flushes) function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
    std::vector<llvm::CallInst*> questions;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.dropPoisonGeneratingFlags();
      if (instruction.getOpcode() == llvm::Instruction::FMul) instruction.setHasAllowContract(true);
      auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
      if (call != nullptr && call->getCalledOperand()->getName() == "__nvvm_reflect")
        questions.push_back(call);
    }
    for (llvm::CallInst* call : questions) {
      llvm::StringRef question;
      llvm::getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question);
      // The architecture only chooses between forms of the same result, so the oldest will do.
      const bool holds = question == "__CUDA_FTZ" ? flushes : question.starts_with("__CUDA_PREC_");
      const llvm::WeakVH survivor(call);
      llvm::replaceAndRecursivelySimplify(call, llvm::ConstantInt::get(call->getType(), holds));
      if (survivor != nullptr) call->eraseFromParent();
    }
    if (!questions.empty()) llvm::removeUnreachableBlocks(function);
  }
}

void imitate_device(llvm::Module& module) {
  if (llvm::Triple(module.getTargetTriple()).isNVPTX()) translate_ptx(module);
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (instruction.getOpcode() == llvm::Instruction::FRem) instruction.setHasApproxFunc(true);
    }
    if (flushes_singles(function)) flush_subnormals(function);
  }
}

void expand_float_remainders(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Instruction& remainder : llvm::make_early_inc_range(llvm::instructions(function))) {
      if (remainder.getOpcode() != llvm::Instruction::FRem) continue;
      llvm::IRBuilder<> builder(&remainder);
      llvm::FastMathFlags flags = remainder.getFastMathFlags();
      flags.setApproxFunc();
      builder.setFastMathFlags(flags);
      Value* x = remainder.getOperand(0);
      Value* y = remainder.getOperand(1);
      Value* whole = builder.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, builder.CreateFDiv(x, y));
      Value* rest = builder.CreateIntrinsic(llvm::Intrinsic::fma, {x->getType()},
                                            {builder.CreateFNeg(whole), y, x});
      remainder.replaceAllUsesWith(
          builder.CreateSelect(builder.createIsFPClass(y, llvm::fcInf), x, rest));
      remainder.eraseFromParent();
    }
  }
}

}  // namespace modcheck
