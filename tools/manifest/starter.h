#pragma once

#include <filesystem>
#include <vector>

#include "fuzz/request/options.h"

namespace modcheck {

/// The functions under `folder` whose names and signatures say that they divide.
std::vector<Request> discover_targets(const std::filesystem::path& folder, unsigned threads);

/// Checks each request, and requires a proof of it at the types where it can have one. Throws
/// Unavailable if it is interrupted.
std::vector<Settings> with_requirements(const std::vector<Request>& requests, unsigned threads);

/// A manifest for the current folder.
std::string starter_manifest(std::vector<Settings> targets);

struct Workflow {
  std::filesystem::path file;
  std::string_view text;
};

/// For `github` or `gitlab`. Throws InputError.
Workflow starter_workflow(std::string_view service);

}  // namespace modcheck
