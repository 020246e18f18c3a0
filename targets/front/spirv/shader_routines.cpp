#include "targets/front/spirv/shader_routines.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/front/spirv/kernel_translator.h"
#include "targets/front/spirv/spirv_features.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/kernel_entry.h"
#include "targets/routine/kernel/kernel_routine.h"
#include "targets/routine/kernel/launch_registers.h"
#include "targets/routine/native_build.h"

namespace modcheck {

void lift_shader_function(const SpirvModule& module, SpirvId function, const SourceRequest& request,
                          const Contract& contract, Target& target) {
  Builder builder;
  const SpirvInterface shader(module, builder);
  std::vector<std::string> others = request.constants;
  const Specialisations constants(module, shader, others);
  if (!others.empty()) {
    throw InputError(fmt::format("{} has no constant '{}'. It has: {}", request.path,
                                 read_assignments(others, "--constant").begin()->first,
                                 constants.names.empty() ? "none" : join(constants.names, ", ")));
  }
  target.assumes.append_range(constants.values);
  target.subject.value().interface.specialisations = constants.bytes;

  llvm::LLVMContext context;
  llvm::Module routine(request.path, context);
  llvm::Type* bits = llvm::Type::getIntNTy(context, width(contract.type));
  llvm::Function* entry =
      llvm::Function::Create(llvm::FunctionType::get(bits, {bits, bits}, false),
                             llvm::GlobalValue::ExternalLinkage, kEntry, routine);
  SpirvCode code(module, contract.env, *entry, target.sites, SpirvCode::Faults::Stop);
  SpirvTranslator translator(code);
  translator.specialise(shader, constants.given);
  translator.translate_function(function);
  SourceExcerpts excerpts;
  SiteMaker sites(target.sites, excerpts, target.location);
  target.formula = lift_ir(routine, contract.type, sites, false).formula;
}

void lift_shader_kernel(const SpirvModule& module, const EntryPoint& entry,
                        const SourceRequest& request, const Contract& contract,
                        const std::filesystem::path& folder, Target& target) {
  Builder builder;
  const SpirvInterface shader(module, builder);
  SourceRequest of_launch = request;
  const Specialisations constants(module, shader, of_launch.constants);
  ShaderSignature signature(module, shader, request.path);
  signature.platform = target.platform;
  signature.other_constants = constants.names;
  signature.interface.specialisations = constants.bytes;
  if (!constants.values.empty()) target.assumes.push_back(join(constants.values, ", "));

  llvm::LLVMContext context;
  auto routine = std::make_unique<llvm::Module>(request.path, context);
  try {
    SpirvCode code(module, contract.env, declare_kernel_entry(*routine, signature.interface),
                   target.sites, SpirvCode::Faults::Stop);
    translate_kernel(code, shader, entry, constants.given, signature);
  } catch (const Unmodelled& gap) {
    throw InputError(
        fmt::format("{} cannot be checked: it {}. `modcheck audit` takes any compute shader",
                    request.path, gap.what()));
  }
  note_launch_needs(*routine, signature.interface);
  SourceExcerpts excerpts;
  SiteMaker sites(target.sites, excerpts, target.location);
  model_routine(*routine, signature, of_launch, contract, sites, target);
  target.open_bits_site = target.sites.add(
      {.cause = "the result depends on what is undefined", .location = target.location});

  const std::shared_ptr<const KernelModel> kernel = target.kernel;
  if (const SpirvInstruction* unknown = find_unknown_feature(module)) {
    // It could give any instruction another meaning, so no run on the CPU counts.
    const Site gap{Hazard::Unmodelled, describe_unknown_feature(*unknown), unknown->location};
    llvm::BasicBlock& start = routine->getFunction(kEntry)->getEntryBlock();
    llvm::IRBuilder<> first(&start, start.begin());
    emit_check(first, first.getInt32(target.sites.add(gap)));
    target.withhold_proof(fmt::format("the code {} ({})", gap.cause, gap.location.text()));
  }
  if (!folder.empty()) build_native(nullptr, std::move(routine), false, {}, folder, target);
  give_launch_plan(*kernel, target);
  target.subject.value().interface.parameters.resize(signature.passed);
}

}  // namespace modcheck
