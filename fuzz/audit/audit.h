#pragma once

#include "fuzz/check/result.h"
#include "fuzz/check/spec.h"

namespace modcheck {

/// The shaders that a path names: itself, or those under a folder. Throws InputError.
std::vector<std::string> find_shaders(const std::string& path);

/// One result for each shader, which says for each integer division whether its operands can make
/// it undefined. It reads the flags, the assumption and the environment of `spec`. `inputs` gets
/// every file that was read.
std::vector<Result> audit(const std::vector<std::string>& shaders, const Request& spec,
                          const CheckOptions& options, Dependencies* inputs = nullptr);

}  // namespace modcheck
