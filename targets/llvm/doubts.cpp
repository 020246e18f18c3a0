#include "targets/llvm/doubts.h"

#include <fmt/format.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>

#include "oracle/errors.h"
#include "targets/llvm/ir_module.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Triple;
using Reason = std::optional<std::string>;

/// The functions, globals and constants that `entry` can come to use.
llvm::SetVector<const llvm::Constant*> reached_from(const llvm::Function& entry) {
  llvm::SetVector<const llvm::Constant*> reached;
  const auto add_operands = [&](const llvm::User& user) {
    for (const llvm::Value* operand : user.operand_values()) {
      if (llvm::isa_and_nonnull<llvm::Constant>(operand) && !llvm::isa<llvm::ConstantData>(operand))
        reached.insert(llvm::cast<llvm::Constant>(operand));
    }
  };
  reached.insert(&entry);
  for (size_t i = 0; i < reached.size(); ++i) {
    if (const auto* function = dyn_cast<llvm::Function>(reached[i])) {
      llvm::for_each(llvm::instructions(*function), add_operands);
    } else {
      add_operands(*reached[i]);
    }
  }
  return reached;
}

std::vector<llvm::Function*> definitions_reached_from(const llvm::Function& entry) {
  std::vector<llvm::Function*> functions;
  for (const llvm::Constant* constant : reached_from(entry)) {
    const auto* function = dyn_cast<llvm::Function>(constant);
    if (function != nullptr && !function->isDeclaration())
      functions.push_back(const_cast<llvm::Function*>(function));
  }
  return functions;
}

bool has_same_layout(llvm::Type* type, const llvm::DataLayout& own, const llvm::DataLayout& host) {
  if (!type->isSized() || type->isScalableTy()) return true;
  if (auto* record = dyn_cast<llvm::StructType>(type)) {
    if (own.getStructLayout(record)->getMemberOffsets() !=
        host.getStructLayout(record)->getMemberOffsets())
      return false;
  }
  return own.getTypeAllocSize(type) == host.getTypeAllocSize(type) &&
         llvm::all_of(type->subtypes(),
                      [&](llvm::Type* part) { return has_same_layout(part, own, host); });
}

bool is_portable(const llvm::User& user, const llvm::DataLayout& own,
                 const llvm::DataLayout& host) {
  // A lone pointer is only ever read as one, whatever its size.
  const auto fits = [&](llvm::Type* type) {
    return type->isPointerTy() || has_same_layout(type, own, host);
  };
  const auto is_narrow = [&](llvm::Type* pointer) {
    return own.getIndexTypeSizeInBits(pointer) != host.getIndexSizeInBits(0);
  };
  if (const auto* element = dyn_cast<llvm::GEPOperator>(&user)) {
    const auto is_cut = [&](const llvm::Use& index) {
      return !llvm::isa<llvm::ConstantInt>(index) &&
             index->getType()->getScalarSizeInBits() >
                 own.getIndexTypeSizeInBits(element->getType());
    };
    return has_same_layout(element->getSourceElementType(), own, host) &&
           llvm::none_of(element->indices(), is_cut);
  }
  if (const auto* variable = dyn_cast<llvm::AllocaInst>(&user))
    return fits(variable->getAllocatedType());
  if (const auto* global = dyn_cast<llvm::GlobalVariable>(&user))
    return fits(global->getValueType());
  if (llvm::isa<llvm::LoadInst>(user)) return fits(user.getType());
  if (llvm::isa<llvm::StoreInst>(user)) return fits(user.getOperand(0)->getType());
  if (llvm::isa<llvm::PtrToIntOperator>(user)) return !is_narrow(user.getOperand(0)->getType());
  return llvm::Operator::getOpcode(&user) != Instruction::IntToPtr || !is_narrow(user.getType());
}

/// The C function that a back end may call for this instruction.
std::string exact_function_of(const Instruction& instruction) {
  static const llvm::Regex kExact(
      "^(fmod|remainder|fma|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax|fabs|"
      "copysign)f?$");
  const llvm::Type* type = instruction.getType()->getScalarType();
  const auto* call = dyn_cast<llvm::CallBase>(&instruction);
  const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (!type->isFloatingPointTy()) return {};
  const char* suffix = type->isDoubleTy() ? "" : "f";
  std::string name =
      instruction.getOpcode() == Instruction::FRem ? fmt::format("fmod{}", suffix) : "";
  if (callee != nullptr && callee->isDeclaration()) name = callee->getName();
  if (callee != nullptr && callee->getIntrinsicID() != llvm::Intrinsic::not_intrinsic) {
    name = llvm::Intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(5);
    name = (name == "minnum" ? "fmin" : name == "maxnum" ? "fmax" : name) + suffix;
  }
  return kExact.match(name) ? name : "";
}

Reason call_own_functions(llvm::Function& function) {
  Reason reason;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const std::string name = exact_function_of(instruction);
    llvm::Function* own = name.empty() ? nullptr : function.getParent()->getFunction(name);
    if (own == nullptr || own->isDeclarationForLinker() || own == &function) continue;
    reason = fmt::format("a back end may call the file's own {} for a built-in operation", name);
    const auto has_result_type = [&](const llvm::Argument& argument) {
      return argument.getType() == instruction.getType();
    };
    const size_t count =
        instruction.getNumOperands() - (llvm::isa<llvm::CallBase>(instruction) ? 1 : 0);
    if (own->getReturnType() != instruction.getType() || own->arg_size() != count ||
        !llvm::all_of(own->args(), has_result_type))
      continue;
    const std::vector<llvm::Value*> operands(instruction.op_begin(),
                                             instruction.op_begin() + count);
    instruction.replaceAllUsesWith(llvm::IRBuilder<>(&instruction).CreateCall(own, operands));
    instruction.eraseFromParent();
  }
  return reason;
}

Reason apply_attributes(llvm::Function& function) {
  static const llvm::Regex kInert(
      "^(frame-pointer|min-legal-vector-width|prefer-vector-width|no-trapping-math|target-cpu|"
      "target-features|target-abi|tune-cpu|denormal-fp-math(-f32)?|stack-protector-.+|stackrealign|"
      "probe-stack|stack-probe-size|disable-tail-calls|no-jump-tables|no-builtin.+|alloc-family|"
      "warn-stack-size|zero-call-used-regs|sign-return-address.*|branch-target-enforcement|"
      "uniform-work-group-size|correctly-rounded-divide-sqrt-fp-math|inline-threshold|dontcall-.+|"
      "nvvm\\..+|amdgpu-(no-.+|agpr-alloc|.*work-?group.*|waves-per-eu|implicitarg-num-bytes))$");
  static const llvm::Regex kLoosens(
      "^((unsafe|no-signed-zeros|approx-func)-fp-math|less-precise-fpmad|reciprocal-estimates|"
      "nvptx-f32ftz|amdgpu-(ieee|dx10-clamp))$");
  llvm::FastMathFlags flags;
  for (const llvm::Attribute attribute : function.getAttributes().getFnAttrs()) {
    if (!attribute.isStringAttribute()) continue;
    const llvm::StringRef name = attribute.getKindAsString();
    if (kInert.match(name) ||
        (attribute.getValueAsString() == "false" && !name.starts_with("amdgpu")))
      continue;
    if (name == "no-nans-fp-math") {
      flags.setNoNaNs();
    } else if (name == "no-infs-fp-math") {
      flags.setNoInfs();
    } else if (kLoosens.match(name)) {
      flags.setApproxFunc();
    } else {
      return fmt::format("the effect of the attribute \"{}\" is not known", name.str());
    }
  }
  for (Instruction& instruction : llvm::instructions(function)) {
    if (llvm::isa<llvm::FPMathOperator>(instruction) &&
        !llvm::isa<llvm::PHINode, llvm::SelectInst>(instruction))
      instruction.setFastMathFlags(flags);
  }
  return std::nullopt;
}

Reason why_calls_mismatch(const llvm::Function& function) {
  for (const Instruction& instruction : llvm::instructions(function)) {
    const auto* call = dyn_cast<llvm::CallBase>(&instruction);
    const llvm::Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
    if (callee != nullptr && callee->getCallingConv() != call->getCallingConv())
      return fmt::format("a call of {} has another calling convention",
                         llvm::demangle(callee->getName()));
  }
  return std::nullopt;
}

bool computes_with_floats(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const Instruction& instruction) {
    return instruction.getType()->isFPOrFPVectorTy();
  });
}

Reason why_target_unknown(const llvm::Function& function) {
  constexpr std::array kKnown{
      Triple::x86_64,  Triple::x86,     Triple::aarch64, Triple::arm,         Triple::thumb,
      Triple::riscv32, Triple::riscv64, Triple::ppc64le, Triple::loongarch64, Triple::wasm32,
      Triple::wasm64,  Triple::nvptx,   Triple::nvptx64, Triple::amdgcn,      Triple::spir,
      Triple::spir64,  Triple::spirv32, Triple::spirv64};
  const Triple triple(function.getParent()->getTargetTriple());
  if (triple.str().empty() || triple.getArchName() == "unknown") return std::nullopt;
  if (!llvm::is_contained(kKnown, triple.getArch()))
    return fmt::format("the rules of the target {} are not known", triple.str());
  const llvm::StringRef features = function.getFnAttribute("target-features").getValueAsString();
  const bool uses_x87 = triple.getArch() == Triple::x86
                            ? !features.contains("+sse2")
                            : triple.isX86() && features.contains("-sse2");
  // A Vulkan or OpenCL driver chooses its own precision.
  if ((uses_x87 || triple.isSPIRV()) && computes_with_floats(function))
    return fmt::format("floats on {} need not be rounded as they are here", triple.str());
  return std::nullopt;
}

bool is_pure(const llvm::Function& declared) {
  static const llvm::Regex kPure(
      "^((fmod|remainder|remquo|fma|floor|ceil|trunc|l{0,2}(round|rint)|roundeven|nearbyint|fmin|"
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

void require_portable(const llvm::Function& entry, const llvm::DataLayout& host) {
  const llvm::Module& module = *entry.getParent();
  const Triple triple(module.getTargetTriple());
  if (module.getDataLayout().isBigEndian() ||
      (triple.getArch() != Triple::UnknownArch && !triple.isLittleEndian()))
    throw InputError(
        "big-endian code cannot be run or lifted here: build it for a little-endian target");
  // Without a layout, a back end takes its target's.
  const char* usual = triple.getArch() == Triple::x86 ? "e-p:32:32-f64:32:64" : "e-p:32:32-i64:64";
  const llvm::DataLayout own = !module.getDataLayoutStr().empty() ? module.getDataLayout()
                               : triple.isArch32Bit()             ? llvm::DataLayout(usual)
                                                                  : host;
  const auto require = [&](const llvm::User& user) {
    if (is_portable(user, own, host)) return;
    throw InputError(fmt::format(
        "the data layout of this code's target differs from this machine's, so it cannot be run or "
        "lifted here: build it for a 64-bit target. The layout matters to\n{}",
        printed(user).substr(0, 200)));
  };
  for (const llvm::Constant* constant : reached_from(entry)) {
    require(*constant);
    if (const auto* function = dyn_cast<llvm::Function>(constant))
      llvm::for_each(llvm::instructions(*function), require);
  }
}

Reason settle_meaning(llvm::Function& entry, bool is_wrapper) {
  Reason reason;
  const auto note = [&](Reason more) {
    if (!reason) reason = std::move(more);
  };
  for (llvm::Function* function : definitions_reached_from(entry))
    note(call_own_functions(*function));
  // The function that was named is meant, even if the linker could pick another.
  const auto is_named = [&](const llvm::Function* function) {
    const auto is_in_entry = [&](const llvm::User* user) {
      return llvm::isa<Instruction>(user) && llvm::cast<Instruction>(user)->getFunction() == &entry;
    };
    return function == &entry || (is_wrapper && llvm::any_of(function->users(), is_in_entry));
  };
  for (llvm::Function* function : definitions_reached_from(entry)) {
    note(apply_attributes(*function));
    note(why_target_unknown(*function));
    note(why_calls_mismatch(*function));
    if (llvm::GlobalValue::isInterposableLinkage(function->getLinkage()) && !is_named(function))
      note(fmt::format("the linker may replace the weak function {}",
                       llvm::demangle(function->getName())));
  }
  for (llvm::GlobalVariable& global : entry.getParent()->globals()) {
    // The host or the linker may give it another value.
    if (global.isExternallyInitialized() ||
        llvm::GlobalValue::isInterposableLinkage(global.getLinkage()))
      global.setConstant(false);
  }
  return reason;
}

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
          "rcp|rsqrt|cpuid|rdtsc|rdrand|rdseed|xgetbv|mxcsr|stcw|rip");
      const auto* call = dyn_cast<llvm::CallBase>(&instruction);
      const auto* code =
          call != nullptr ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (code != nullptr && kAsksMachine.match(code->getAsmString()))
        return "its inline assembly depends on the processor or its state";
    }
  }
  return std::nullopt;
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

std::set<std::string> exact_functions_used(const llvm::Module& module) {
  std::set<std::string> names;
  for (const llvm::Function& function : module) {
    for (const Instruction& instruction : llvm::instructions(function))
      names.insert(exact_function_of(instruction));
  }
  names.erase("");
  return names;
}

}  // namespace modcheck
