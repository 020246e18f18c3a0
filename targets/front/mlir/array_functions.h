#pragma once

#include <string>
#include <vector>

#include "targets/source.h"

namespace modcheck {

/// A module in generic form, with a wrapper that takes pointers for each of its functions over
/// tensors, memrefs or vectors.
struct WrappedModule {
  std::string text;
  /// Those functions as kernels. The `id` of each is its wrapper's symbol.
  std::vector<Function> kernels;
  /// The other functions, and the wrappers.
  std::vector<std::string> symbols;
  std::vector<std::string> assumes;
};

/// It has no kernels if `wanted`, which may be empty, means a function of numbers.
WrappedModule wrap_array_functions(const std::string& text, const std::string& wanted);

/// Once the functions are inlined: where one returns a memref that it has allocated, it gets the
/// wrapper's in its place.
std::string reuse_result_buffers(const std::string& text);

}  // namespace modcheck
