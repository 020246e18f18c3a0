#pragma once

#include "targets/front/spirv/shader_model.h"
#include "targets/front/spirv/spirv_interface.h"

namespace modcheck {

/// Fills an empty model. Each loop is walked once, from any state that it could be in.
void model_shader(const SpirvModule& module, const EntryPoint& entry, Env env, ShaderModel& model);

struct Replay {
  std::string cause;
  /// The arrays from which it read an element that the scenario fills with other than 0.
  std::set<std::string> filled;
};

/// Runs one invocation, loops and all, until it makes the division `id` undefined. Returns nothing
/// if the run ends first, is too long, or depends on more than the scenario says.
std::optional<Replay> replay_shader(const SpirvModule& module, const EntryPoint& entry, Env env,
                                    const Scenario& scenario, SpirvId id);

}  // namespace modcheck
