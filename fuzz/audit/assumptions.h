#pragma once

#include <optional>

#include "oracle/model/prover.h"
#include "targets/front/spirv/shader_model.h"

namespace modcheck {

/// `--assume` as conditions that all hold. An array's name stands for each of its elements. A name
/// that this shader lacks may be anything, and is added to `missing`. Throws InputError.
std::vector<Assumption> lower_assumption(ShaderModel& model, const std::string& text,
                                         std::set<std::string>& missing);

/// Bounds on the inputs of `operands` under which each of `goals` is impossible, such as `width >
/// 0`. Empty if simple bounds do not do that.
std::string clearing_assumption(ShaderModel& model, Prover& prover, Term operands,
                                const std::vector<Term>& goals);

}  // namespace modcheck
