#include "tools/manifest/manifest.h"

#include <fmt/format.h>

#include <set>

#include "fuzz/request/paths.h"
#include "fuzz/request/request_file.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr auto kFormat = "1";

constexpr std::array<std::pair<std::string_view, Place>, 3> kTables{
    {{"target", Place::TargetTable}, {"rule", Place::RuleTable}, {"shader", Place::ShaderTable}}};

}  // namespace

std::optional<fs::path> find_manifest() {
  for (fs::path folder = fs::current_path();; folder = folder.parent_path()) {
    if (fs::exists(folder / kManifestName))
      return (folder / kManifestName).lexically_relative(fs::current_path());
    if (!folder.has_relative_path() || fs::exists(folder / ".git")) return std::nullopt;
  }
}

Suite read_manifest(const fs::path& file) {
  const toml::table document = parse_toml(file);
  std::vector<std::string_view> keys = keys_of(Place::ManifestTop);
  for (const auto& table : kTables) keys.push_back(table.first);
  const TomlTable top(document, file, keys);
  if (top.text("format").value_or(kFormat) != kFormat) {
    top.fail("format", fmt::format("this release reads format {}: upgrade modcheck", kFormat));
  }
  Suite suite{.corpus_folder =
                  path_from(file.parent_path(), top.text("corpus").value_or("corpus"))};
  const Settings defaults = read_settings(top, Place::ManifestTop);
  std::set<std::string> names;
  for (const auto& [key, place] : kTables) {
    for (const TomlTable& table : top.tables(key, keys_of(place))) {
      suite.entries.push_back({place, read_settings(table, place, defaults)});
      const std::string& name = suite.entries.back().request().name;
      if (place == Place::TargetTable && !name.empty() && !names.insert(name).second)
        table.fail("name", fmt::format("another target is named '{}'", name));
    }
  }
  if (suite.entries.empty()) {
    throw InputError(file.string() +
                     " lists nothing to check: add a [[target]] table with a `source`");
  }
  return suite;
}

}  // namespace modcheck
