#include "targets/routine/doubts/doubts.h"

#include <fmt/format.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/Regex.h>
#include <llvm/TargetParser/Triple.h>

#include "targets/routine/doubts/aliasing.h"
#include "targets/routine/doubts/promises.h"
#include "targets/routine/ir_reach.h"

namespace modcheck {

namespace {

using llvm::dyn_cast;
using llvm::Instruction;
using llvm::Triple;
using Reason = std::optional<std::string>;

constexpr auto kOwnBuiltIn = "a back end may call the file's own {} for a built-in operation";

Reason call_own_functions(llvm::Function& function) {
  Reason reason;
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    const std::string name = exact_function_of(instruction);
    llvm::GlobalValue* named = name.empty() ? nullptr : function.getParent()->getNamedValue(name);
    if (named == nullptr || named->isDeclarationForLinker() || named == &function) continue;
    reason = fmt::format(kOwnBuiltIn, name);
    auto* own = dyn_cast<llvm::Function>(named);
    if (own == nullptr) continue;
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
      "guarded-control-stack|branch-protection-pauth-lr|patchable-function-.+|"
      "uniform-work-group-size|correctly-rounded-divide-sqrt-fp-math|inline-threshold|dontcall-.+|"
      "(nvvm|modcheck)\\..+|amdgpu-(no-.+|agpr-alloc|.*work-?group.*|waves-per-eu|implicitarg-num-"
      "bytes))$");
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
    if (callee == nullptr) continue;
    const auto is_extended_both_ways = [&](const llvm::Argument& argument) {
      return call->paramHasAttr(argument.getArgNo(), llvm::Attribute::SExt) &&
             call->paramHasAttr(argument.getArgNo(), llvm::Attribute::ZExt);
    };
    const auto is_passed_two_ways = [&](const llvm::Argument& argument) {
      using A = llvm::Attribute;
      return llvm::any_of(std::array{A::ByVal, A::InReg, A::StructRet}, [&](A::AttrKind kind) {
        return argument.hasAttribute(kind) !=
               call->getAttributes().hasParamAttr(argument.getArgNo(), kind);
      });
    };
    if (callee->getCallingConv() != call->getCallingConv() ||
        llvm::any_of(callee->args(), is_passed_two_ways) ||
        llvm::any_of(callee->args(), is_extended_both_ways))
      return fmt::format("a call of {} has another calling convention",
                         llvm::demangle(callee->getName()));
  }
  return std::nullopt;
}

/// The support routines that a back end may call for this instruction, as a pattern.
std::string support_routines_of(const Instruction& instruction) {
  const auto is_soft = [](const llvm::Value* value) {
    const llvm::Type* type = value->getType()->getScalarType();
    return type->is16bitFPTy() || type->getScalarSizeInBits() > 64;
  };
  if (llvm::isa<llvm::MemIntrinsic>(instruction)) return "mem(cpy|move|set)";
  const Triple triple(instruction.getModule()->getTargetTriple());
  const bool needs_help = triple.isArch32Bit() || triple.isRISCV() || is_soft(&instruction) ||
                          llvm::any_of(instruction.operands(), is_soft);
  if (!needs_help) return {};
  const auto is_float = [](const llvm::Value* value) {
    return value->getType()->isFPOrFPVectorTy();
  };
  if (is_float(&instruction) || llvm::any_of(instruction.operands(), is_float))
    return "__([a-z]+[bhstxd]f([sdt]i|[bhstxd]f)?[23]?|gnu_.2._ieee|aeabi_[fdh].+)";
  const unsigned width = instruction.getType()->getScalarSizeInBits();
  const char mode = width > 64 ? 't' : width > 32 ? 'd' : 's';
  return instruction.isIntDivRem() ? fmt::format("__(u?(div|mod)+{}i[34]|aeabi_.*div.*)", mode)
                                   : "";
}

Reason why_support_replaced(const llvm::Function& function) {
  std::set<std::string> patterns;
  for (const Instruction& instruction : llvm::instructions(function))
    patterns.insert(support_routines_of(instruction));
  patterns.erase("");
  for (const std::string& pattern : patterns) {
    const llvm::Regex routines("^(" + pattern + ")$");
    for (const llvm::GlobalValue& own : function.getParent()->global_values()) {
      if (!own.isDeclarationForLinker() && routines.match(own.getName()))
        return fmt::format(kOwnBuiltIn, own.getName().str());
    }
  }
  return std::nullopt;
}

bool computes_with_floats(const llvm::Function& function) {
  return llvm::any_of(llvm::instructions(function), [](const Instruction& instruction) {
    return instruction.getType()->isFPOrFPVectorTy();
  });
}

Reason why_target_unknown(const llvm::Function& function, bool states_precision) {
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
  if ((uses_x87 || triple.isSPIRV() || (triple.isSPIR() && !states_precision)) &&
      computes_with_floats(function))
    return fmt::format("floats on {} need not be rounded as they are here", triple.str());
  return std::nullopt;
}

/// For AMD's GPUs, Clang reads and writes each variable through a cast, which hides the plain ones.
void access_variables_by_name(llvm::Function& function) {
  for (Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(function))) {
    auto* cast = llvm::dyn_cast<llvm::AddrSpaceCastInst>(&instruction);
    if (cast == nullptr || !llvm::isa<llvm::AllocaInst>(cast->getPointerOperand())) continue;
    cast->replaceUsesWithIf(cast->getPointerOperand(), [](const llvm::Use& use) {
      return llvm::isa<llvm::LoadInst>(use.getUser()) ||
             (llvm::isa<llvm::StoreInst>(use.getUser()) &&
              use.getOperandNo() == llvm::StoreInst::getPointerOperandIndex());
    });
    if (cast->use_empty()) cast->eraseFromParent();
  }
}

}  // namespace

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
    access_variables_by_name(*function);
    note(apply_attributes(*function));
    note(why_target_unknown(*function, is_wrapper));
    note(why_calls_mismatch(*function));
    note(why_promise_doubtful(*function));
    note(why_support_replaced(*function));
    if (function->hasPrologueData() || function->hasFnAttribute(llvm::Attribute::Naked))
      note(fmt::format("{} has machine code of its own", llvm::demangle(function->getName())));
    if (llvm::GlobalValue::isInterposableLinkage(function->getLinkage()) && !is_named(function))
      note(fmt::format("the linker may replace the weak function {}",
                       llvm::demangle(function->getName())));
  }
  note(why_aliasing_doubtful(entry, is_wrapper));
  for (llvm::GlobalVariable& global : entry.getParent()->globals()) {
    // The host or the linker may give it another value.
    if (global.isExternallyInitialized() ||
        llvm::GlobalValue::isInterposableLinkage(global.getLinkage()))
      global.setConstant(false);
  }
  return reason;
}

}  // namespace modcheck
