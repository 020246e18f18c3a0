#pragma once

#include "fuzz/check/spec.h"

namespace modcheck {

// The one model behind every report. Values are text, as reports show them.

enum class Verdict : uint8_t {
  Proved,
  Exhausted,
  Tested,
  Refuted,
  Inconclusive,
  Unsupported,
  Error
};

template <>
struct Names<Verdict> {
  static constexpr auto kWhat = "verdict";
  static constexpr std::array kNames{"proved",       "exhausted",   "tested", "refuted",
                                     "inconclusive", "unsupported", "error"};
};

struct NamedValue {
  std::string name;
  std::string value;
};

/// Such as `a = 1, b = 2`.
std::string assignments(const std::vector<NamedValue>& values);

struct Finding {
  Kind kind = Kind::WrongValue;
  std::string cause;
  Location location;
  std::vector<NamedValue> inputs;
  std::optional<std::string> expected;
  std::optional<std::string> actual;
  /// The bit patterns of the values above.
  std::vector<NamedValue> bits;
  std::string note;
  /// What each target of the same check makes of these inputs.
  std::vector<NamedValue> side_by_side;
  /// The formula's intermediate values, where they were asked for.
  std::vector<NamedValue> trace;
  /// How many failures had this cause.
  uint64_t count = 0;

  /// The reproducer that it was saved as.
  std::string saved;

  /// For an audit: the site fails for some invocation whatever the host gives it, or else this
  /// assumption would make it safe.
  bool whatever_the_inputs = false;
  std::string cleared_by;
  /// For a float on a device: `permitted` or `forbidden` by its precision rules, or `unknown`.
  std::string precision;
  /// For an array target: how the call was laid out.
  std::vector<NamedValue> layout;
  /// For a Python target: a program that shows it.
  std::string script;
  /// The witness, if it is a pair of operands.
  std::optional<Failure> failure;
};

/// One division or remainder of an audited shader.
struct AuditedSite {
  enum class Status : uint8_t { Safe, Undecided, Reachable };

  Location location;
  std::string expression;
  Status status = Status::Safe;
  /// Why it is undecided.
  std::string reason;
};

template <>
struct Names<AuditedSite::Status> {
  static constexpr auto kWhat = "status";
  static constexpr std::array kNames{"safe", "undecided", "reachable"};
};

struct KnownStatus {
  KnownFinding known;
  /// Empty if it was not seen to fail.
  std::optional<Finding> witness;
};

struct ExceptionalCase {
  /// Such as `b = 0`.
  std::string inputs;
  /// Such as `is undefined`.
  std::string behaviour;
  /// By Z3, for every pair of the case. Otherwise it is what a few runs showed.
  bool settled = false;
};

struct EngineUse {
  Engine engine = Engine::Edges;
  uint64_t pairs = 0;
  double seconds = 0;
};

/// What a grid of pairs does.
struct Plane {
  static constexpr char kRight = '.';
  static constexpr char kOutside = ' ';
  static constexpr char mark(Kind kind) { return "UCHzfqSV"[static_cast<size_t>(kind)]; }

  /// In ascending order.
  std::vector<std::string> a;
  std::vector<std::string> b;
  /// One for each `b`, with a mark for each `a`.
  std::vector<std::string> rows;
};

/// What a result is about.
enum class Subject : uint8_t { Target, Rule, Audit };

template <>
struct Names<Subject> {
  static constexpr auto kWhat = "subject";
  static constexpr std::array kNames{"target", "rule", "audit"};
};

struct Result {
  std::string target;
  Subject subject = Subject::Target;
  /// Of a target.
  std::string op;
  std::string type;
  std::string divisor;
  Location location;
  Verdict verdict = Verdict::Inconclusive;
  /// Why there is no proof, or no verdict.
  std::string reason;
  uint64_t pairs = 0;
  double seconds = 0;
  std::vector<EngineUse> engines;

  std::vector<Finding> findings;
  std::vector<Finding> allowed;
  std::vector<KnownStatus> known;
  std::vector<ExceptionalCase> exceptional;
  std::vector<AuditedSite> sites;
  std::vector<std::string> assumes;

  std::optional<Device> device;
  /// Where it ran, if that is not simply the CPU.
  std::string ran_on;
  /// A command that prints a proved implementation.
  std::string remedy;

  /// For a target that was built: its spec, at this one type and divisor.
  std::optional<Request> spec;
  std::string function;
  /// For a replay: the file. Tested then means that the finding is fixed.
  std::string reproducer;
  Shard shard;
  /// A sweep ran every pair of the shard, and nothing casts doubt on it.
  bool swept = false;
  /// For a shard: equal where the code and the contract are.
  std::string fingerprint;
  std::optional<Plane> plane;
  bool cached = false;
  /// The clock stopped a proof or a sweep.
  bool cut_short = false;
  /// A signal ended its campaign early.
  bool interrupted = false;

  /// As reports show it: the operation, `rule` or `audit`.
  std::string operation() const {
    return subject == Subject::Target ? op : std::string(name(subject));
  }
  bool passes() const { return verdict <= Verdict::Tested || verdict == Verdict::Unsupported; }

  /// Adds to the engine's earlier use.
  void add_use(const EngineUse& use);
  /// A pass becomes inconclusive, and a refutation stands.
  void mark_interrupted(const std::string& why);
};

enum ExitCode : uint8_t { kPassed = 0, kRefuted = 1, kBadInput = 2, kInconclusive = 3 };

/// The first that occurs of 2, 1, 3 and 0. If nothing ran, it is 3.
ExitCode exit_code(const std::vector<Result>& results);

/// Runs `work`. If it throws, the result gets the matching verdict and the message.
void attempt(Result& result, bool may_lack_type, const std::function<void()>& work);

}  // namespace modcheck
