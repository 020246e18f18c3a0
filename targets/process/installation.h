#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>
#include <vector>

namespace modcheck {

/// The first of the usual `roots` that holds `marker`. If any of the environment `variables` is
/// set, the last such is the only place to look.
inline std::optional<std::filesystem::path> find_installation(
    std::vector<std::filesystem::path> roots, std::initializer_list<const char*> variables,
    const char* marker) {
  for (const char* variable : variables) {
    if (const char* root = std::getenv(variable); root != nullptr && *root != '\0') roots = {root};
  }
  for (const std::filesystem::path& root : roots) {
    if (std::filesystem::exists(root / marker)) return root;
  }
  return std::nullopt;
}

}  // namespace modcheck
