#pragma once

#include <map>

#include "targets/front/clang/compiler_flags.h"
#include "targets/routine/ir_target.h"

namespace modcheck {

/// A preprocessor directive that the user's files execute.
struct Directive {
  /// Without the `#`. An `elif` reads as an `if`.
  std::string text;
  /// Set for a condition.
  std::optional<bool> holds;
  /// Where a condition's keyword is.
  Location location;
  size_t offset = 0;
  /// Set where it is no directive, but asks for the value of a predefined macro that the code uses.
  std::string macro;
};

/// The outcomes that conditions must have, by file and offset.
using Pins = std::map<std::pair<std::string, size_t>, bool>;

struct UnitSettings {
  /// The user's file, and the last name of the function that they ask for.
  std::string file;
  std::string function;
  /// Their headers are not the user's code.
  std::vector<std::string> platform_folders;
  bool skips_bodies = false;
  bool is_kernel = false;
  Pins pins;
};

/// What Clang saw of one translation unit, through the plugin in `plugin/`.
struct UnitReport {
  bool compiles = false;
  std::string diagnostics;
  std::vector<Directive> directives;
  std::set<std::string> search_folders;
  /// Not complete if one of them was not found.
  Dependencies users_files;

  // Of a unit without an entry.
  /// Those of the user's file with their overloads, and others that have the wanted name.
  std::vector<Function> functions;
  std::vector<Function> included_functions;
  std::vector<std::string> redefined_builtins;

  // Of a unit with one.
  /// The function that the entry's call resolves to, at its own types.
  std::optional<Function> callee;
  bool is_called_by_macro = false;
  bool calls_platform = false;
  bool has_constant_branch = false;
  std::vector<std::string> users_callees;
  std::vector<SourceFault> faults;
  std::map<uint64_t, uint64_t> overlays;
  /// Set if the source may not mean what the IR does.
  std::string doubt;
};

/// Runs Clang on `unit`, and writes beside that file.
UnitReport run_clang(const std::filesystem::path& unit, const Flags& flags,
                     const UnitSettings& settings);

}  // namespace modcheck
