#pragma once

#include "oracle/batch.h"
#include "oracle/operation.h"

namespace modcheck {

/// `reference` for a whole batch, on the widest vectors that the processor has.
void reference_batch(Operation op, const Batch& batch, Column& out);

}  // namespace modcheck
