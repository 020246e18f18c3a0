#pragma once

#include "targets/target.h"

namespace modcheck {

/// All that a worker needs to examine one target.
struct Plan {
  Contract contract;
  Target target;
  /// Pairs that are known to lie in the domain, however narrow it is.
  std::vector<Pair> seeds;
  /// Pairs that have killed a worker, and are not run again.
  std::vector<Pair> quarantined;
};

/// Which of the things that were run gave the wrong answer.
enum class Blame : uint8_t {
  Source,
  /// The source's own meaning is right, and the compiler or the device is wrong.
  Backend,
  /// The source's own meaning is wrong, and the backend happened to be right.
  SourceAlone,
};

/// Failures with equal causes are one finding.
struct Cause {
  Kind kind = Kind::WrongValue;
  /// Why there was no value, for the kinds that have none.
  Stop::Reason reason = Stop::Reason::Skipped;
  uint32_t code = 0;
  Blame blame = Blame::Source;
  /// Which of the contract's known findings this is.
  std::optional<uint32_t> known;

  std::optional<SiteId> site() const {
    return reason == Stop::Reason::Site ? std::optional(code) : std::nullopt;
  }
  bool is_excused_by(const Contract& contract) const { return known || contract.allows(kind); }
  auto operator<=>(const Cause&) const = default;
};

/// What it takes to run a failure again.
struct Witness {
  Pair pair;
  std::shared_ptr<const Call> call;
};

struct Failure {
  Cause cause;
  Pair pair;
  std::optional<Bits> actual;
  /// For an array target: the call that had the pair among its elements.
  std::shared_ptr<const Call> call;
  /// For a wrong value: the pair's place in that call.
  std::optional<uint32_t> index;
  /// Z3 has shown it, of a launch that is too large to run.
  bool is_deduced = false;
};

/// What became of the pairs that an engine made.
struct Tally {
  uint64_t judged = 0;
  uint64_t outside_domain = 0;
  uint64_t skipped = 0;
  /// Judged by value alone: nothing could tell whether they were undefined.
  uint64_t unmonitored = 0;
  /// The libFuzzer inputs that made them.
  uint64_t inputs = 0;

  Tally& operator+=(const Tally& other) {
    judged += other.judged;
    outside_domain += other.outside_domain;
    skipped += other.skipped;
    unmonitored += other.unmonitored;
    inputs += other.inputs;
    return *this;
  }
};

/// What one pair does, whether or not the contract covers it.
struct Observation {
  /// Where the source's own rules stop it.
  std::optional<Stop> in_source;
  /// Where the real backend stops.
  std::optional<Stop> in_backend;
  std::optional<Bits> value;
  /// The text of an exception.
  std::string error;
};

/// What a plan runs on.
struct Setup {
  /// Empty if only the formula or the monitor runs.
  std::optional<Device> device;
  std::string why_no_device;
  std::optional<LayoutSupport> layouts;
};

/// One of `count` equal parts of a job.
struct Shard {
  uint32_t index = 0;
  uint32_t count = 1;

  /// `I/N`, counted from 1.
  std::string text() const {
    return std::to_string(index == 0 ? count : index) + "/" + std::to_string(count);
  }
};

}  // namespace modcheck
