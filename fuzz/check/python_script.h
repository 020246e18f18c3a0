#pragma once

#include "fuzz/plan.h"

namespace modcheck {

/// A Python program that shows the failure without modcheck. It has been run, and has failed in the
/// same way. Empty if it did not, or if the target is not Python.
std::string standalone_script(const Plan& plan, const Setup& setup, const Failure& failure);

}  // namespace modcheck
