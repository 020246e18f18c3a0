#include "targets/front/spirv/audit_outside.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/front/spirv/audited_shader.h"
#include "targets/routine/executor/state.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

AuditOutside::AuditOutside(const SpirvModule& module, const std::vector<Hook>& hooks,
                           ShaderModel& model, const Scenario* scenario, SpirvId wanted)
    : Outside(scenario != nullptr ? Loops::Run : Loops::Abstracted),
      model(model),
      inputs(module, model, scenario),
      hooks_(hooks),
      wanted_(wanted) {}

Lanes AuditOutside::call(const llvm::CallBase& call, const std::vector<Lanes>& arguments,
                         IrState& state) {
  llvm::StringRef name = call.getCalledFunction()->getName();
  if (name == kReadRegister)
    return {inputs.launch_register(arguments[0][0].constant().value().get_ui())};
  name.consume_front(kOutsidePrefix);
  return hooks_.at(std::stoul(name.str()))(
      *this, arguments | std::views::join | std::ranges::to<Lanes>(), state.reached);
}

Term AuditOutside::any_if(Term is_poison, Term bits, const std::string& name) {
  if (is_poison.is(0)) return bits;
  const Term anything = model.add_opaque(bits.width(), name);
  model[anything].exact = ~is_poison;
  return select(is_poison, anything, bits);
}

void AuditOutside::divide(SpirvId id, const std::vector<std::string>& causes,
                          const Lanes& conditions, Term reached) {
  for (size_t rank = 0; rank < causes.size() && !is_trial; ++rank) {
    const Term fails = reached & conditions[rank];
    if (id == wanted_ && fails.is(1)) throw Replay{causes[rank], inputs.filled()};
    if (wanted_ != 0) continue;
    std::vector<Division::Fault>& faults =
        std::ranges::find(model.divisions, id, &Division::id)->faults;
    const size_t i =
        std::ranges::find(faults, stage, &Division::Fault::stage) - faults.begin() + rank;
    if (faults.size() == i) faults.push_back({causes[rank], fails.like(0), fails.like(0), stage});
    faults[i].condition = faults[i].condition | conditions[rank];
    faults[i].reached = faults[i].reached | fails;
  }
}

}  // namespace modcheck
