#include "targets/routine/ir_target.h"

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Operator.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "oracle/errors.h"
#include "targets/front_ends.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/checks/library_checks.h"
#include "targets/routine/checks/memory_checks.h"
#include "targets/routine/checks/source_sites.h"
#include "targets/routine/checks/ubsan_traps.h"
#include "targets/routine/doubts/determinism.h"
#include "targets/routine/doubts/doubts.h"
#include "targets/routine/doubts/portability.h"
#include "targets/routine/doubts/unfollowed.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/ir_reach.h"
#include "targets/routine/kernel/buffer_checks.h"
#include "targets/routine/kernel/kernel_entry.h"
#include "targets/routine/kernel/kernel_routine.h"
#include "targets/routine/kernel/launch_registers.h"
#include "targets/routine/native_build.h"
#include "targets/routine/platforms/device_ir.h"
#include "targets/routine/platforms/nvidia_nans.h"
#include "targets/routine/platforms/platform_ir.h"

namespace modcheck {
namespace {

std::optional<Type> operand_type(const llvm::Type* type) {
  if (type->isIntegerTy()) return integer_type(static_cast<int>(type->getIntegerBitWidth()), true);
  return float_type(type);
}

Function describe(const llvm::Function& function) {
  Function result{.name = function.getName().str(),
                  .location = location_of(function),
                  .is_helper = function.hasLocalLinkage()};
  result.signature = fmt::format("{}: {}", result.name, printed(*function.getFunctionType()));
  const llvm::Type* type = function.getReturnType();
  const auto same_type = [&](const llvm::Argument& arg) { return arg.getType() == type; };
  if (function.arg_size() == 2 && !function.isVarArg() && operand_type(type) &&
      llvm::all_of(function.args(), same_type)) {
    result.shape = Function::Shape::Scalar;
    result.type = operand_type(type);
    result.signless = type->isIntegerTy();
  }
  const auto is_pointer = [](const llvm::Argument& argument) {
    return argument.getType()->isPointerTy();
  };
  if (is_array_form(function) && !is_launched(function)) {
    result.shape = Function::Shape::Array;
  } else if (is_launched(function) || llvm::count_if(function.args(), is_pointer) >= 2) {
    result.shape = Function::Shape::Kernel;
    result.usual_type = stored_type(function);
    // A public function that only unpacks arguments, as TVM's does, gives way to the one that
    // computes.
    const auto comes_first = [&](const llvm::Function& other) {
      return is_launched(other) ||
             (stored_type(other) &&
              (!result.usual_type || (!other.hasLocalLinkage() && function.hasLocalLinkage())));
    };
    result.is_helper = !is_launched(function) && llvm::any_of(*function.getParent(), comes_first);
  }
  return result;
}

bool formula_has(const Target& target, llvm::function_ref<bool(const Site&)> is_wanted) {
  return target.formula && llvm::any_of(target.formula->constants, [&](const BigInt& number) {
           return number >= 1 && number <= target.sites.last() &&
                  is_wanted(target.sites[number.get_ui()]);
         });
}

bool is_stray(const Site& site) {
  return site.hazard == Hazard::Unmodelled || site.cause.starts_with(kStrayAccess);
}

/// Without a formula that follows every access, the monitor has to.
bool may_stray(const Target& target) { return !target.formula || formula_has(target, is_stray); }

bool has_strays(const KernelModel& kernel, const SiteTable& sites) {
  return llvm::any_of(kernel.checks, [&](const Check& check) {
    return llvm::any_of(parts_of({check.site}), [&](Term part) {
      const BigInt number = part.constant().value_or(0);
      return part.width() == kSiteWidth && number >= 1 && number <= sites.last() &&
             is_stray(sites[number.get_ui()]);
    });
  });
}

/// Clang's entry for a kernel only returns its address, so that a template is instantiated.
llvm::Function& kernel_behind(llvm::Function& entry) {
  for (llvm::Instruction& instruction : llvm::instructions(entry)) {
    for (llvm::Value* operand : instruction.operand_values()) {
      auto* number = llvm::dyn_cast<llvm::PtrToIntOperator>(operand);
      if (number == nullptr) continue;
      auto* kernel =
          llvm::dyn_cast<llvm::Function>(number->getPointerOperand()->stripPointerCasts());
      if (kernel == nullptr) continue;
      if (kernel->isDeclaration())
        throw InputError("the kernel is declared, but its body is not in this file");
      entry.eraseFromParent();
      return *kernel;
    }
  }
  throw InputError("the compiler's output does not have the kernel");
}

KernelSignature isolate_kernel(const IrRequest& request, llvm::Function& kernel,
                               std::optional<std::string>& doubt) {
  KernelSignature signature = request.signature ? *request.signature : signature_of(kernel);
  signature.label = request.kernel->label() + ":" + signature.label;
  signature.platform = request.platform;
  if (!signature.obstacle.empty())
    throw InputError(fmt::format("{} cannot be checked: {}", signature.label, signature.obstacle));
  read_launch_attributes(kernel, signature);
  llvm::Module& module = *kernel.getParent();
  if (signature.has_launch) use_common_launch(module);
  llvm::Function& entry = add_kernel_entry(kernel, signature);
  drop_invariant_loads(entry);
  doubt = settle_meaning(entry, request.is_from_clang);
  keep_only_entry(module);
  return signature;
}

KernelSignature array_signature(const IrRequest& request, Type type) {
  KernelSignature signature{
      .label = "the function", .has_launch = false, .size = "n", .binding = Binding{0, 1, 2}};
  for (const char* name : {"a", "b", "out"})
    signature.add({.name = name, .type = type, .is_array = true}, {});
  signature.add({.name = "n", .type = Type::U64}, {.most = request.longest});
  return signature;
}

}  // namespace

std::vector<Function> list_ir_functions(const std::filesystem::path& file) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load_module(file, context);
  std::vector<Function> functions;
  for (const llvm::Function& function : *module) {
    if (!function.isDeclaration()) functions.push_back(describe(function));
  }
  return functions;
}

Target build_ir_target(IrRequest request, const Contract& contract, SourceExcerpts& excerpts,
                       const std::filesystem::path& folder) {
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> plain = load_module(request.file, context);
  llvm::Function* named = plain->getFunction(request.entry);
  if (named == nullptr) throw InputError("the compiler's output has no function " + request.entry);
  if (request.kernel != nullptr && request.is_from_clang) named = &kernel_behind(*named);
  const llvm::Triple triple(plain->getTargetTriple());
  if (triple.isNVPTX() || triple.isAMDGCN()) request.platform = Platform::Gpu;
  if (triple.isSPIR()) request.platform = Platform::OpenCl;
  if (!is_host(triple))
    std::erase_if(request.flags, [](const std::string& flag) { return flag.starts_with("-m"); });
  if (request.platform == Platform::Gpu) use_c_assertions(*plain);
  require_portable(*named, host_layout());
  split_masked_accesses(*plain);
  Target target{.location = request.location, .platform = request.platform, .dependencies = {}};
  std::optional<KernelSignature> signature;
  std::optional<std::string> doubt;
  if (request.kernel != nullptr) {
    signature = isolate_kernel(request, *named, doubt);
  } else {
    doubt = settle_meaning(*named, request.is_from_clang);
    if (is_array_form(*named)) signature = array_signature(request, contract.type);
    isolate_entry(*plain, *named, contract.divisor);
  }
  complete_for_platform(*plain, request, target);
  const std::optional<std::string> varies = why_rounding_varies(*plain);
  retarget_to_host(*plain);

  SiteMaker sites(target.sites, excerpts, request.location);
  std::unique_ptr<llvm::Module> checked = llvm::CloneModule(*plain);
  ignore_ubsan_traps(*plain);
  replace_entry_hooks(*plain, nullptr);
  convert_ubsan_traps(*checked, sites);
  replace_entry_hooks(*checked, &target);
  if (auto unplaced = add_source_faults(*checked, request.faults, sites))
    doubt = std::move(unplaced);
  target.why_never_exhausted =
      why_stateful(*plain->getFunction(kEntry)).value_or(varies.value_or(""));
  // A formula is also loose in a fusion that the processor cannot do, and in the least of two
  // zeros.
  target.has_one_rounding =
      !varies && llvm::none_of(exact_functions_used(*plain), [](const std::string& name) {
        return name.starts_with("fmin") || name.starts_with("fmax");
      });
  if (request.needs_positive_divisor) check_divisors(*checked, request, sites);
  add_library_checks(*checked, sites);
  if (signature) {
    add_buffer_checks(*checked, request.platform, sites);
    add_overlay_checks(*checked, request.overlays, sites);
  }
  add_memory_checks(*checked, request.is_from_clang, sites);
  make_checks_explicit(*checked, request, sites);
  // Device code reinterprets numbers freely, as the SDKs' own headers do.
  const bool checks_types = request.platform == Platform::Cpu;
  bool strays = true;
  if (signature) {
    note_launch_needs(*plain, signature->interface);
    model_routine(*checked, *signature,
                  request.kernel != nullptr ? *request.kernel : SourceRequest{}, contract, sites,
                  target);
    strays = !target.kernel || has_strays(*target.kernel, target.sites);
  } else {
    LiftedIr lifted = lift_ir(*checked, contract.type, sites, checks_types);
    target.formula = std::move(lifted.formula);
    if (!lifted.doubt.empty()) target.why_never_exhausted = "the code " + lifted.doubt;
    strays = may_stray(target);
  }
  target.open_bits_site = target.sites.add(
      {.cause = "the result depends on uninitialised memory, undef or frozen poison",
       .location = request.location});

  if ((strays && observes_addresses(*plain->getFunction(kEntry))) ||
      formula_has(target, [](const Site& site) { return site.cause.starts_with(kReadsAddress); }))
    target.why_never_exhausted = "the code may depend on where its objects lie";
  const bool has_gaps =
      formula_has(target, [](const Site& site) { return site.hazard == Hazard::Unmodelled; });
  if (has_gaps && target.why_never_exhausted.empty())
    target.why_never_exhausted =
        why_unfollowed_doubtful(*plain->getFunction(kEntry), checks_types).value_or("");
  const bool tracks_objects = track_objects(*checked, strays);
  const std::shared_ptr<const KernelModel> kernel = target.kernel;
  if (doubt) target.withhold_proof(*doubt);
  if (!request.builds_native_code) return target;
  if (const std::optional<std::string> obstacle =
          why_not_native(*plain, is_host(triple), request.platform)) {
    target.why_not_run = *obstacle;
    if (signature) target.formula.reset();
  } else {
    if (triple.isNVPTX()) {
      use_nvidia_nans(*plain);
      use_nvidia_nans(*checked);
    }
    build_native(std::move(plain), std::move(checked), tracks_objects, request.flags, folder,
                 target);
  }
  if (request.kernel != nullptr) give_launch_plan(*kernel, target);
  return target;
}

std::string llvm_version() { return LLVM_VERSION_STRING; }

}  // namespace modcheck
