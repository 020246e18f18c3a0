#pragma once

#include <functional>

#include "targets/front/clang/unit_report.h"

// Clang reads the source, but another compiler may build it, with other macros and headers. So that
// compiler is given the directives that Clang executed, and asked how each condition comes out.
// Where they differ, Clang is held to its answer, and reads the source again.

namespace modcheck {

/// The compiler that the user builds with, as far as its preprocessor goes.
struct RealCompiler {
  /// Directives, with `modcheck_answer(N, 0 or 1);` for each of `count` conditions.
  struct Probe {
    std::string text;
    size_t count = 0;
    /// Where `__has_include("x.h")` looks first: beside the files that ask.
    std::set<std::string> folders;
  };
  struct Reply {
    /// As many as it reached.
    std::vector<bool> answers;
    /// Empty if it found no fault.
    std::string complaint;
  };

  std::string name;
  std::function<Reply(const Probe&, const std::filesystem::path& folder)> ask;
  /// For an imitation: what a verdict then assumes.
  std::string assumes;
  /// Its program, if a change of that is not seen elsewhere.
  std::string program;
};

/// `command` lacks only its input, and prints what it has preprocessed.
RealCompiler preprocessor(std::string name, Flags command);

struct SettledUnit {
  UnitReport report;
  Pins pins;
  /// The one that answered, if there was a question.
  std::optional<RealCompiler> compiler;
  /// Set if the code computes with a macro to which that compiler gives another value.
  std::string doubt;

  /// True if a condition or a macro that it rests on contains this text.
  bool mentions(std::string_view text) const;
};

/// Calls `parse` until Clang takes the branches that the real compiler does. `compilers` is called
/// only if there is a condition, and the first that answers is the real one. Throws InputError or
/// Unavailable.
SettledUnit settle_conditions(
    const std::function<UnitReport(const Pins&)>& parse,
    const std::function<std::vector<RealCompiler>(const SettledUnit&)>& compilers,
    const std::filesystem::path& folder);

}  // namespace modcheck
