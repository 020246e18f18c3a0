#pragma once

#include <span>

#include "fuzz/check/spec.h"

namespace modcheck {

// The one table of options. The command line, the manifest, reproducers, a request's identity and
// docs/options.md are all made from it.

/// Where options can be given: a command, or a table of a file.
enum class Place : uint8_t {
  Check,
  Rule,
  Audit,
  Init,
  Gate,
  Fuzz,
  Merge,
  Repro,
  Harness,
  Pack,
  Oracle,
  Emit,
  Export,
  Devices,
  ManifestTop,
  TargetTable,
  RuleTable,
  ShaderTable,
  Reproducer,
};

template <>
struct Names<Place> {
  static constexpr auto kWhat = "place";
  static constexpr std::array kNames{
      "check",         "rule",       "audit",    "init",       "gate",   "fuzz",   "merge",
      "repro",         "harness",    "pack",     "oracle",     "emit",   "export", "devices",
      "modcheck.toml", "[[target]]", "[[rule]]", "[[shader]]", "*.repro"};
};

constexpr bool is_command(Place place) { return place < Place::ManifestTop; }

/// What to check, and how hard.
struct Settings {
  Request request;
  CheckOptions effort;
};

using Words = std::vector<std::string>;

struct Option {
  enum class Form : uint8_t {
    Switch,
    Text,
    /// Words with commas between them, or a TOML array. These two differ in how they are written.
    List,
    Array,
    /// It may be given several times on the command line, and once in a file.
    Repeated,
    /// An array in a file. On the command line, they follow `--`.
    Flags,
    /// The known findings, as three words each.
    Known,
  };

  /// What its value decides. Each level of a request's identity includes those before it.
  enum class Level : uint8_t {
    /// Which code is built, and for which operation.
    Build,
    /// Which function and type of it are checked, and what they owe.
    Claim,
    /// What it is called, where it runs, and how hard modcheck looks.
    Run,
  };

  /// Whether its words name files.
  enum class Paths : uint8_t { None, Source, Program, AmongFlags };

  /// In a file. The command line puts `--` before it.
  std::string_view key;
  Form form = Form::Text;
  /// Stands for its value in the help.
  std::string_view hint;
  std::string_view help;
  std::vector<Place> places;
  Level level = Level::Run;
  /// Both are null for an option that its command reads for itself. `set` throws InputError. `get`
  /// gives no words for a default that files leave out.
  void (*set)(Settings&, const Words&) = nullptr;
  Words (*get)(const Settings&) = nullptr;
  Paths paths = Paths::None;

  bool is_in(Place place) const { return std::ranges::contains(places, place); }
};

/// In the order in which files list them. Two rows share a key only if they share no place.
std::span<const Option> all_options();

/// The text of docs/options.md.
std::string options_page();

}  // namespace modcheck
