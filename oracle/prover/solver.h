#pragma once

#include <filesystem>
#include <limits>
#include <memory>

#include "oracle/deadline.h"
#include "oracle/formula/formula.h"

namespace modcheck {

struct SolverOptions {
  /// Scales Z3's resource limits, which do not depend on the speed of the machine.
  double effort = 1;
  /// Bounds the work on all questions together. One try at a small formula takes up to `effort`.
  double total_effort = std::numeric_limits<double>::infinity();
  /// The backstop, for where Z3 does not count its work.
  Deadline deadline = kNoDeadline;
  /// If not empty, each query is written to this path plus `-N.smt2`.
  std::filesystem::path query_prefix;
};

struct Answer {
  enum class Status : uint8_t { Impossible, Found, Unknown };

  Status status = Status::Unknown;
  /// Found: inputs on which the evaluator has confirmed the goal.
  std::vector<BigInt> inputs;

  bool impossible() const { return status == Status::Impossible; }
  bool found() const { return status == Status::Found; }
};

/// Decides whether a formula's one output can be true, trying each encoding in turn.
class Solver {
 public:
  explicit Solver(SolverOptions options = {});
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  /// `share` is the part of the full effort that this question deserves.
  Answer find(const Formula& goal, double share = 1);

  /// The time spent in `find` so far.
  double seconds() const { return seconds_; }

  /// True once the clock has stopped Z3 short of its work limit. Any answer of Unknown may then be
  /// another on a faster machine.
  bool ran_out_of_time() const { return ran_out_of_time_; }

  static constexpr std::string_view kNoSolver = "none";
  /// Z3's, or kNoSolver in the slim build.
  static std::string version();

 private:
  class Search;

  std::unique_ptr<Search> search_;
  double seconds_ = 0;
  bool ran_out_of_time_ = false;
};

}  // namespace modcheck
