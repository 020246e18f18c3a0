#include "targets/routine/kernel/kernel_routine.h"

#include "targets/kernel/kernel_target.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/kernel/kernel_outside.h"

namespace modcheck {

void model_routine(llvm::Module& checked, const KernelSignature& signature,
                   const SourceRequest& request, const Contract& contract, SiteMaker& sites,
                   Target& target) {
  promote_variables(checked);
  const auto execute = [&](KernelModel& kernel) {
    execute_kernel(checked, sites, signature.platform == Platform::Cpu, kernel);
  };
  model_kernel(signature, request, contract, execute, target);
  target.why_never_exhausted = "a run covers only one size and one launch";
}

void give_launch_plan(const KernelModel& kernel, Target& target) {
  target.launch = {
      .form = Program::Form::Kernel, .interface = kernel.signature.interface, .plan = kernel.plan};
  for (std::optional<Program>* program : {&target.subject, &target.monitor, &target.traced}) {
    if (*program) *program = target.launched(**program);
  }
}

}  // namespace modcheck
