#pragma once

#include <functional>

#include "fuzz/plan.h"
#include "oracle/prover/solver.h"
#include "targets/source.h"

namespace modcheck {

/// A target and its contract as the user states them: on the command line, in the manifest, or in a
/// reproducer. One request may stand for several types and divisors.
struct Request {
  /// The manifest's name for it, if it has one.
  std::string name;
  SourceRequest source;
  /// Its `type` and `divisor` are not read.
  Contract contract;
  /// Empty where the signature tells.
  std::vector<Type> types;
  /// Then a type that the target lacks is no error.
  bool all_types = false;
  std::vector<std::string> divisors;
  std::string device;
  /// For rules: each type to check them at, where an empty one is the unbounded integers.
  std::vector<std::optional<Type>> rule_types;
  /// For rules: the variables that are compile-time constants.
  std::vector<std::string> rule_constants;

  /// Stands for it in the names of files.
  std::string stem() const;
};

enum class Engine : uint8_t { Edges, Prove, Sweep, Fuzz };

template <>
struct Names<Engine> {
  static constexpr auto kWhat = "engine";
  static constexpr std::array kNames{"edges", "prove", "sweep", "fuzz"};
};

struct Progress {
  std::string_view target;
  Engine engine = Engine::Edges;
  uint64_t pairs = 0;
  /// From 0 to 1.
  double done = 0;
};

/// How hard to look.
struct CheckOptions {
  static constexpr double kDefaultSeconds = 5;

  /// Empty means each in turn, until the target is settled.
  std::vector<Engine> engines;
  std::optional<double> seconds;
  bool require_complete = false;
  uint64_t seed = 0;
  unsigned jobs = 1;
  Shard shard;
  /// If set, fuzzing runs this many inputs in one worker, however long they take.
  std::optional<uint64_t> fuzz_runs;
  /// libFuzzer inputs that run before those.
  std::vector<std::string> fuzz_seeds;
  /// If set, a sweep that could settle the target has until then.
  std::optional<Deadline> sweep_deadline;
  /// Whether a refutation comes with a Plane.
  bool maps_plane = false;
  /// Where each solver query is written, if anywhere.
  std::filesystem::path query_folder;
  /// May be called from any thread.
  std::function<void(const Progress&)> on_progress;
};

/// The solver's limits under these options. `label` names its query files.
SolverOptions solver_options(const CheckOptions& options, double backstop_seconds,
                             std::string_view label);

/// The same for a verdict that can be `tested`. Counts of work end the search, so that every
/// machine gives the same answers. The clock is well behind them, and starts now. `usual_effort` is
/// the work that an idle machine does in about the default time.
SolverOptions proof_options(const CheckOptions& options, double usual_effort,
                            std::string_view label);

/// Reads `5s`, `250ms`, `10m`, `8h` or a number of seconds. Throws InputError.
double parse_duration(std::string_view text);

/// A name that is safe in a path, and still tells what it stands for.
std::string file_stem(std::string_view text);

}  // namespace modcheck
