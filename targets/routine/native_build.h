#pragma once

#include <llvm/IR/Module.h>

#include "targets/routine/ir_target.h"

namespace modcheck {

/// Why a module cannot run on this processor, if it cannot.
std::optional<std::string> why_not_native(const llvm::Module& module, bool is_for_host,
                                          Platform platform);

/// Builds one shared library with the target's subject, monitor and traced monitor. Without `plain`
/// it has no subject. Throws InputError.
void build_native(std::unique_ptr<llvm::Module> plain, std::unique_ptr<llvm::Module> checked,
                  bool tracks_objects, const std::vector<std::string>& flags,
                  const std::filesystem::path& folder, Target& target);

}  // namespace modcheck
