#pragma once

#include <filesystem>

#include "fuzz/corpus/reproducer.h"

namespace modcheck {

/// Writes ONNX backend test folders of the edge cases and of the corpus's pairs, for those of the
/// operations and types that `Mod` and `Div` have. Returns their number.
size_t export_onnx_tests(const std::filesystem::path& folder, std::span<const Operation> operations,
                         std::span<const Type> types, const std::vector<Reproducer>& corpus);

}  // namespace modcheck
