#pragma once

#include <functional>

#include "targets/kernel/kernel_model.h"
#include "targets/source.h"

namespace modcheck {

/// Executes the kernel's code in a fresh model.
using ExecuteKernel = std::function<void(KernelModel&)>;

/// Binds a kernel's parameters, settles its size and launches, and gives the target its model, its
/// assumptions and the formula of an element. Throws InputError.
void model_kernel(KernelSignature signature, const SourceRequest& request, const Contract& contract,
                  const ExecuteKernel& execute, Target& target);

}  // namespace modcheck
