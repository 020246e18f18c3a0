#pragma once

#include "targets/run/runner.h"

namespace modcheck {

/// `void f(const T* a, const T* b, T* out, size_t n)`.
using ArrayFunction = void(const void*, const void*, void*, size_t);

/// Calls it between canaries, which catch a write outside `out` and an element left unwritten. The
/// operands end at a fence, which catches a read past them.
std::unique_ptr<Runner> open_array_function(ArrayFunction* function, Device device);

/// Tells the two forms of a black box apart: only in array form does it write to its third
/// argument.
bool writes_an_array(void* function, Type type);

}  // namespace modcheck
