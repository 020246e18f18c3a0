#pragma once

#include <llvm/IR/Module.h>

#include "targets/llvm/ir_target.h"

namespace modcheck {

struct NativePrograms {
  Program plain;
  Program checked;
  Program traced;
};

/// Why a module cannot run on this processor, if it cannot.
std::optional<std::string> why_not_native(const llvm::Module& module, Platform platform);

/// Builds one shared library with a NativeLoop for each program. Throws InputError.
NativePrograms build_native(std::unique_ptr<llvm::Module> plain,
                            std::unique_ptr<llvm::Module> checked,
                            const std::vector<std::string>& flags,
                            const std::filesystem::path& folder);

}  // namespace modcheck
