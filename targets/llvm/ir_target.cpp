#include "targets/llvm/ir_target.h"

#include <fmt/format.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <mutex>

#include "oracle/errors.h"
#include "targets/front_ends.h"
#include "targets/llvm/device_ir.h"
#include "targets/llvm/explicit_checks.h"
#include "targets/llvm/ir_lifter.h"
#include "targets/llvm/ir_module.h"
#include "targets/llvm/native_build.h"
#include "targets/llvm/ubsan_traps.h"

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
  if (is_array_form(function)) result.shape = Function::Shape::Array;
  return result;
}

bool has_undefined_functions(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return function.isDeclaration() && !function.isIntrinsic();
  });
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

Target build_ir_target(const IrRequest& request, const Contract& contract, SourceExcerpts& excerpts,
                       const std::filesystem::path& folder) {
  register_llvm_targets();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> plain = load_module(request.file, context);
  isolate_entry(*plain, request.entry, contract.divisor);
  if (request.library && has_undefined_functions(*plain)) {
    link_definitions(*plain, load_module(request.library(), context));
  }
  if (request.platform == Platform::Gpu) {
    translate_inline_ptx(*plain);
    flush_subnormals(*plain);
  }
  retarget_to_host(*plain);

  Target target{.location = request.location};
  SiteMaker sites(target.sites, excerpts, request.location);
  std::unique_ptr<llvm::Module> checked = llvm::CloneModule(*plain);
  ignore_ubsan_traps(*plain);
  convert_ubsan_traps(*checked, sites);
  make_checks_explicit(*checked, request.platform, sites);
  if (is_array_form(*checked->getFunction(kEntry))) {
    target.why_no_formula = "it is in array form";
  } else {
    target.formula = lift_ir(*checked, contract.type, sites);
  }
  target.open_bits_site =
      target.sites.add({.cause = "the result depends on uninitialised memory or on frozen poison",
                        .location = request.location});

  if (!request.builds_native_code) return target;
  if (const std::optional<std::string> obstacle = why_not_native(*plain, request.platform)) {
    target.why_not_run = *obstacle;
    return target;
  }
  const NativePrograms programs =
      build_native(std::move(plain), std::move(checked), request.flags, folder);
  target.subject = programs.plain;
  target.monitor = programs.checked;
  target.traced = programs.traced;
  return target;
}

std::string llvm_version() { return LLVM_VERSION_STRING; }

void register_llvm_targets() {
  static std::once_flag once;
  std::call_once(once, [] {
    llvm::InitializeAllTargetInfos();
    llvm::InitializeNativeTarget();
  });
}

}  // namespace modcheck
