#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "targets/source.h"

namespace modcheck {

/// A target as its front end built it, before a device is chosen.
struct BuiltTarget {
  std::string function;
  /// As `Variant::suffix`.
  std::string variant;
  Contract contract;
  Target target;
};

/// Writes one file with the targets, all that they run, and the user's headers that a driver's
/// compiler will ask for. Throws InputError.
void write_pack(std::vector<BuiltTarget> targets, const std::filesystem::path& file);

/// The front end for such a file. It needs neither LLVM nor a solver.
std::vector<Variant> open_pack(const SourceRequest& request, const std::filesystem::path& folder,
                               const RunOnDevice& run_on_device);

}  // namespace modcheck
