#pragma once

#include <string>

#include "targets/kernel/kernel_model.h"

namespace modcheck {

/// A kernel's `--assume`, in two parts that both hold. Either may be empty.
struct SplitAssumption {
  /// Over `a` and `b` alone.
  std::string of_pair;
  std::string of_launch;
};

/// Throws InputError for a part that relates an operand to a parameter that is not pinned.
SplitAssumption split_assumption(const std::string& text, const KernelSignature& signature,
                                 const Binding& binding, const std::map<uint32_t, Bits>& pinned);

// Each takes an expression over the slots, and throws InputError.
Term launch_condition(KernelModel& kernel, const std::string& text);
/// The exact value that a part of the condition, such as `gridDim.x == n // 64`, gives the slot.
std::optional<Term> stated_value(KernelModel& kernel, const std::string& text, uint32_t slot);
struct SizeTerms {
  /// Exact.
  Term size;
  Term has_value;
};
SizeTerms size_expression(KernelModel& kernel, const std::string& text);

}  // namespace modcheck
