#include "targets/front/spirv/audited_shader.h"

#include "targets/front/spirv/audit_sites.h"
#include "targets/front/spirv/audit_translator.h"
#include "targets/front/spirv/spirv_features.h"
#include "targets/front/spirv/spirv_printer.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/kernel/kernel_entry.h"

namespace modcheck {
namespace {

class TranslatedShader : public AuditedShader {
 public:
  TranslatedShader(const SpirvModule& module, const EntryPoint& entry, Env env)
      : module_(module), entry_(declare_kernel_entry(routine_, {})) {
    try {
      SpirvCode code(module, env, entry_, sites_, SpirvCode::Faults::Pass);
      code_ = translate_audited(code, entry);
    } catch (const Unmodelled& gap) {
      gap_ = gap.what();
    }
  }

  void model(ShaderModel& model) override {
    for (const SpirvInstruction& instruction : module_.instructions()) {
      if (divides(instruction))
        model.divisions.push_back({instruction.result,
                                   instruction.location,
                                   expression_of(module_, instruction.result),
                                   {},
                                   code_.obstacles[instruction.result]});
    }
    AuditOutside outside(module_, code_.hooks, model);
    model.gap = gap_.empty() ? execute(outside) : gap_;
    if (const SpirvInstruction* unknown = find_unknown_feature(module_))
      model.gap = describe_unknown_feature(*unknown);
  }

  std::optional<Replay> replay(const Scenario& scenario, SpirvId id) override {
    try {
      ShaderModel model;
      AuditOutside outside(module_, code_.hooks, model, &scenario, id);
      execute(outside);
      return std::nullopt;
    } catch (const Replay& confirmed) {
      return confirmed;
    }
  }

 private:
  /// Returns the first gap, if there is one: the code has no other checks.
  std::string execute(AuditOutside& outside) {
    SourceExcerpts excerpts;
    SiteMaker sites(sites_, excerpts, {});
    Executor executor(routine_, outside.model, outside, sites, false);
    executor.run(entry_, {});
    return executor.checks().empty()
               ? ""
               : sites_[executor.checks()[0].site.constant().value().get_ui()].cause;
  }

  const SpirvModule& module_;
  llvm::LLVMContext context_;
  llvm::Module routine_{"shader", context_};
  llvm::Function& entry_;
  SiteTable sites_;
  AuditCode code_;
  std::string gap_;
};

}  // namespace

std::unique_ptr<AuditedShader> translate_for_audit(const SpirvModule& module,
                                                   const EntryPoint& entry, Env env) {
  return std::make_unique<TranslatedShader>(module, entry, env);
}

}  // namespace modcheck
