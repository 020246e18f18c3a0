#pragma once

#include <optional>
#include <vector>

#include "oracle/model/prover.h"
#include "targets/kernel/kernel_model.h"

// What a kernel's code shows of its size, for where `--size` is not given.

namespace modcheck {

/// The slots that a condition for writing compares with a thread's place or with a loop's counter.
std::vector<uint32_t> bounding_slots(KernelModel& kernel);

/// The integer parameters that are free, and have a part in where or whether it writes.
std::vector<uint32_t> placing_parameters(KernelModel& kernel);

/// The integer parameters that are free, and that the kernel never reads.
std::vector<uint32_t> idle_parameters(KernelModel& kernel);

/// For a parameter whose type has no sign: true if the code reads it only as an unsigned number.
bool is_read_as_unsigned(KernelModel& kernel, uint32_t slot);

/// The number of elements in each vector, if all the buffers are of one kind of vector. Else 1.
uint32_t common_lanes(const KernelModel& kernel);

/// False if Z3 shows that no thread writes this index or a higher one where `when` holds.
bool may_write_from(KernelModel& kernel, Prover& prover, const BigInt& index, Term when);

/// One more than the highest index that any launch writes. Empty if that is past every buffer.
std::optional<uint64_t> constant_bound(KernelModel& kernel, Prover& prover);

}  // namespace modcheck
