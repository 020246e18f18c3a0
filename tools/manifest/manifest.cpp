#include "tools/manifest/manifest.h"

#include <fmt/format.h>

#include <set>

#include "fuzz/check/rules.h"
#include "fuzz/corpus/spec_file.h"
#include "oracle/value.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr auto kFormat = "1";

std::vector<std::string_view> with_effort_keys(std::vector<std::string_view> keys) {
  keys.insert(keys.end(), {"require", "time"});
  return keys;
}

CheckOptions read_effort(const TomlTable& table, CheckOptions options) {
  table.at("require",
           [&] { options.require_complete = parse_requirement(table.required_text("require")); });
  table.at("time", [&] { options.seconds = parse_duration(table.required_text("time")); });
  table.at("seed", [&] { options.seed = parse_value(Type::U64, table.required_text("seed")); });
  table.at("engine", [&] {
    for (const std::string& engine : table.words("engine"))
      options.engines.push_back(parse<Engine>(engine));
  });
  return options;
}

KnownFinding read_known(const TomlTable& table) {
  KnownFinding known{.where = table.required_text("where"),
                     .reason = table.required_text("reason")};
  const std::string kind = table.required_text("kind");
  table.at("kind", [&] { known.kind = parse<Kind>(kind); });
  return known;
}

Entry read_target(const TomlTable& table, const CheckOptions& defaults) {
  Entry entry{.spec = read_spec(table), .options = read_effort(table, defaults)};
  for (const TomlTable& known : table.tables("known", {"kind", "where", "reason"})) {
    entry.spec.contract.known.push_back(read_known(known));
  }
  return entry;
}

Entry read_file_entry(Entry::Form form, const TomlTable& table, const CheckOptions& defaults) {
  return {.form = form,
          .spec = {.source = {.path = path_from(table.file().parent_path(),
                                                table.required_text("source"))}},
          .options = read_effort(table, defaults)};
}

Entry read_rule_file(const TomlTable& table, const CheckOptions& defaults) {
  Entry entry = read_file_entry(Entry::Form::Rules, table, defaults);
  table.at("type", [&] {
    std::ranges::transform(table.words("type"), std::back_inserter(entry.rule_types),
                           parse_rule_type);
  });
  if (entry.rule_types.empty()) entry.rule_types.emplace_back();
  return entry;
}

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
  const TomlTable top(document, file,
                      with_effort_keys({"format", "corpus", "target", "rule", "shader"}));
  if (top.text("format").value_or(kFormat) != kFormat) {
    top.fail("format", fmt::format("this release reads format {}: upgrade modcheck", kFormat));
  }
  Suite suite{.corpus_folder =
                  path_from(file.parent_path(), top.text("corpus").value_or("corpus"))};
  const CheckOptions defaults = read_effort(top, {});
  std::vector<std::string_view> target_keys = with_effort_keys(spec_keys());
  target_keys.insert(target_keys.end(), {"engine", "seed", "known"});
  std::set<std::string> names;
  for (const TomlTable& table : top.tables("target", target_keys)) {
    const std::string& name = suite.entries.emplace_back(read_target(table, defaults)).spec.name;
    if (!name.empty() && !names.insert(name).second)
      table.fail("name", fmt::format("another target is named '{}'", name));
  }
  for (const TomlTable& table : top.tables("rule", with_effort_keys({"name", "source", "type"}))) {
    suite.entries.push_back(read_rule_file(table, defaults));
  }
  for (const TomlTable& table :
       top.tables("shader", with_effort_keys({"name", "source", "assume", "env", "flags"}))) {
    suite.entries.push_back({.form = Entry::Form::Shaders,
                             .spec = read_spec(table),
                             .options = read_effort(table, defaults)});
  }
  if (suite.entries.empty()) {
    throw InputError(file.string() +
                     " lists nothing to check: add a [[target]] table with a `source`");
  }
  return suite;
}

}  // namespace modcheck
