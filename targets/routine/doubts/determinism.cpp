#include "targets/routine/doubts/determinism.h"

#include <fmt/format.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>

#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Triple;
using Reason = std::optional<std::string>;

/// `remquo` is left out, since an optimiser keeps more bits of its quotient than a library does.
bool is_pure(const llvm::Function& declared) {
  static const llvm::Regex kPure(
      "^((fmod|remainder|fma|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|fmin|"
      "fmax|"
      "fdim|fabs|copysign|nextafter|modf|frexp|ldexp|scalbn|i?logb|sqrt|cbrt|pow|exp2?|log(2|10)?)["
      "fl]?|"
      "l{0,2}(abs|div)|imax(abs|div)|ffsl{0,2}|mem(cpy|move|set|cmp)|strlen|"
      "abort|(_|quick_)?exit|_Exit|__assert_fail|"
      "f?printf|f?puts|fwrite|__cxa_.*|__gxx_personality_v0|_ZSt[0-9]+__throw_.*|_ZSt9terminatev|"
      "_ZNSt[0-9]+[a-z_]+(error|argument|range)[CD].*|_ZSt[0-9]+__glibcxx_assert_fail.*|modcheck.*)"
      "$");
  // An intrinsic that gives a value and touches more than its operands reads a counter or a mode.
  if (declared.isIntrinsic()) {
    return declared.getReturnType()->isVoidTy() || declared.onlyAccessesArgMemory() ||
           declared.getIntrinsicID() == llvm::Intrinsic::stacksave;
  }
  return kPure.match(declared.getName());
}

}  // namespace

Reason why_stateful(const llvm::Function& entry) {
  for (const llvm::Constant* constant : reached_from(entry)) {
    const std::string name = llvm::demangle(constant->getName());
    const auto* global = dyn_cast<llvm::GlobalVariable>(constant);
    if (global != nullptr && !global->isConstant() && name != "stderr" && name != "stdout")
      return "the code uses the global variable " + name;
    if (llvm::isa<llvm::GlobalIFunc>(constant)) return "the processor chooses a version of " + name;
    const auto* function = dyn_cast<llvm::Function>(constant);
    if (function == nullptr) continue;
    if (function->isDeclaration() && !is_pure(*function)) return "the code calls " + name;
    for (const Instruction& instruction : llvm::instructions(*function)) {
      if (instruction.isVolatile() && llvm::isa<llvm::LoadInst>(instruction) &&
          llvm::isa<llvm::GlobalVariable>(llvm::getUnderlyingObject(instruction.getOperand(0))))
        return "the code reads a volatile global";
      static const llvm::Regex kAsksMachine(
          "bs[fr]|rcp|rsqrt|cpuid|rdtsc|rdrand|rdseed|xgetbv|mxcsr|stcw|rip");
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      const auto* code =
          call != nullptr ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (code != nullptr && kAsksMachine.match(code->getAsmString()))
        return "its inline assembly depends on the processor or its state";
    }
  }
  return std::nullopt;
}

bool compares_addresses(const Instruction& instruction) {
  return llvm::isa<llvm::ICmpInst>(instruction) &&
         instruction.getOperand(0)->getType()->isPtrOrPtrVectorTy();
}

bool observes_addresses(const llvm::Function& entry) {
  const auto observes = [](const Instruction& instruction) {
    return (compares_addresses(instruction) &&
            llvm::none_of(instruction.operand_values(),
                          llvm::IsaPred<llvm::ConstantPointerNull>)) ||
           llvm::isa<llvm::PtrToIntInst>(instruction);
  };
  return llvm::any_of(reached_from(entry), [&](const llvm::Constant* constant) {
    const auto* function = dyn_cast<llvm::Function>(constant);
    return function != nullptr ? llvm::any_of(llvm::instructions(*function), observes)
                               : llvm::isa<llvm::PtrToIntOperator>(constant);
  });
}

Reason why_rounding_varies(const llvm::Module& module) {
  static const llvm::Regex kInexact(
      "^(llvm\\.)?(pow|exp|log[^b]|log$|cbrt|hypot|a?(sin|cos|tan)|x86\\..*(rcp|rsqrt))");
  for (const llvm::Function& function : module) {
    const bool can_fuse =
        Triple(module.getTargetTriple()).getArch() != Triple::x86_64 ||
        function.getFnAttribute("target-features").getValueAsString().contains("+fma");
    const bool flushes =
        function.getDenormalMode(llvm::APFloat::IEEEsingle()) != llvm::DenormalMode::getIEEE() ||
        function.getDenormalMode(llvm::APFloat::IEEEdouble()) != llvm::DenormalMode::getIEEE();
    if (function.isDeclaration() && !function.use_empty() && kInexact.match(function.getName()))
      return fmt::format("libraries do not agree on the last bit of {}", function.getName().str());
    for (const Instruction& instruction : llvm::instructions(function)) {
      const auto* math = dyn_cast<llvm::FPMathOperator>(&instruction);
      if (math == nullptr) continue;
      const auto* call = dyn_cast<llvm::IntrinsicInst>(&instruction);
      const bool may_fuse =
          (math->hasAllowContract() && instruction.getOpcode() == Instruction::FMul) ||
          (call != nullptr && call->getIntrinsicID() == llvm::Intrinsic::fmuladd);
      if (flushes || (can_fuse && may_fuse) || math->hasAllowReassoc() ||
          math->hasAllowReciprocal() || math->hasApproxFunc() || math->hasNoSignedZeros() ||
          math->getFPAccuracy() > 0)
        return "the platform does not promise exact results for this float arithmetic";
    }
  }
  return std::nullopt;
}

}  // namespace modcheck
