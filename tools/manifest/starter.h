#pragma once

#include <filesystem>
#include <vector>

#include "fuzz/check/spec.h"

namespace modcheck {

/// The functions under `folder` whose names and signatures say that they divide.
std::vector<Request> discover_targets(const std::filesystem::path& folder, unsigned threads);

/// A manifest for the current folder.
std::string starter_manifest(std::vector<Request> specs);

struct Workflow {
  std::filesystem::path file;
  std::string_view text;
};

/// For `github` or `gitlab`. Throws InputError.
Workflow starter_workflow(std::string_view service);

}  // namespace modcheck
