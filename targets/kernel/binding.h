#pragma once

#include "targets/kernel/kernel_model.h"
#include "targets/source.h"

namespace modcheck {

/// The operands are the arrays that the kernel reads, in order, and the result is the one that it
/// writes, unless `--bind` says otherwise. `survey` has no binding. Throws InputError.
Binding bind_arrays(const KernelModel& survey, const SourceRequest& request,
                    const SiteTable& sites);

/// The slots that `--constant` gives values. Throws InputError.
std::map<uint32_t, Bits> pinned_slots(const KernelSignature& signature,
                                      const SourceRequest& request);

}  // namespace modcheck
