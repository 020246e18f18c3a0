#pragma once

#include <filesystem>
#include <functional>

#include "oracle/files.h"
#include "oracle/site.h"
#include "oracle/type.h"
#include "targets/front/ptx/ptx_syntax.h"

namespace modcheck {

/// What the compiler that wrote some PTX knows, and the PTX does not show.
struct PtxOrigin {
  /// A kernel's first parameters. The others are `param_N`.
  std::vector<std::string> parameter_names;
  /// How many lanes one block stands for, where that is not its threads.
  uint64_t lanes = 0;
  /// The values of the parameters that it was compiled for.
  std::vector<uint64_t> numbers;
  /// That of the function, if the code around it is not the user's.
  std::optional<Location> location;
  /// True for a source file that the user did not write.
  std::function<bool(const std::string&)> is_library = is_installed;
};

/// For each function that has PTX which is not understood, a sentence that names the first piece.
using PtxGaps = std::map<std::string, std::string>;

// Both write LLVM bitcode to `output`, and throw InputError for malformed PTX.

PtxGaps lower_ptx_kernels(const PtxFile& file, const PtxOrigin& origin,
                          const std::filesystem::path& output);

/// Makes `T f(T, T)` of a function that `takes_two_operands` of this type.
PtxGaps lower_ptx_function(const PtxFile& file, const PtxFunction& function, Type type,
                           const std::filesystem::path& output);

/// True for a `.func` with two parameters and a result, each of the size that `type` is passed in.
bool takes_two_operands(const PtxFunction& function, Type type);

}  // namespace modcheck
