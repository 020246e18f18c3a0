#include "oracle/prover/solver.h"

#include <fmt/format.h>

#include <utility>

#include "oracle/files.h"
#include "oracle/formula/evaluator.h"
#include "oracle/prover/bit_encoding.h"
#include "oracle/prover/float_abstraction.h"
#include "oracle/prover/integer_encoding.h"
#include "oracle/prover/product_algebra.h"

namespace modcheck {
namespace {

// In Z3's resource units. Each is a few seconds of work.
constexpr double kLinearBudget = 4e6;
constexpr double kNonlinearBudget = 1e6;
constexpr double kBitBudget = 12e6;

constexpr double kSecondsPerEffort = 5;
constexpr int kIntegerRounds = 40;
constexpr int kRoundBeforeAlgebra = 0;
constexpr int kFloatRounds = 3;

bool divides_integers(const Formula& formula) {
  return std::ranges::any_of(formula.nodes, [](const Node& node) { return is_division(node.op); });
}

int input_bits(const Formula& formula) {
  int bits = 0;
  for (const Node& node : formula.nodes) bits += node.op == Op::Input ? node.width : 0;
  return bits;
}

}  // namespace

class Solver::Search {
 public:
  explicit Search(SolverOptions options) : options_(std::move(options)) {}

  Answer find(const Formula& goal, double share) {
    goal_ = &goal;
    effort_ = share * options_.effort;
    // A small share never decides a verdict, so here the clock may cut Z3 short.
    deadline_ = share < 1 ? std::min(options_.deadline, after(kSecondsPerEffort * effort_))
                          : options_.deadline;
    may_decide_ = share >= 1;
    if (goal.input_count() == 0 && !goal.contains(Op::Loose)) {
      return {evaluate(goal, {})[0] == 0 ? Answer::Status::Impossible : Answer::Status::Found};
    }
    const bool has_bits = goal.sufficient_width() != kUnbounded;
    std::optional<Answer> answer;
    if (goal.has_floats()) {
      if (divides_integers(goal)) answer = by_linear_integers();
      if (!answer && has_bits) answer = by_floats();
    } else {
      // Bit-blasting settles small problems at once, and stalls on a divider from about 16 bits.
      const bool small = has_bits && input_bits(goal) <= 12;
      if (!small && has_bits) {
        answer = briefly([&] { return by_linear_integers(); });
        if (!answer) answer = briefly([&] { return by_bits(BitEncoding::Dividers::Open); });
      }
      if (!answer && (!has_bits || input_bits(goal) > 16)) answer = by_linear_integers();
      if (!answer && has_bits) answer = by_bits(BitEncoding::Dividers::Exact);
      if (!answer) answer = by_nonlinear_integers();
    }
    return answer.value_or(Answer{});
  }

  bool ran_out_of_time() const { return ran_out_of_time_; }

 private:
  /// The resource units that one try has left.
  struct Budget {
    Budget(double per_effort, double effort) : per_effort(per_effort), left(per_effort * effort) {}

    double per_effort;
    double left;
  };

  struct Reply {
    z3::check_result result = z3::unknown;
    std::optional<z3::model> model;
  };

  /// A first try at a small part of the effort, so that one encoding cannot starve the next.
  template <class Try>
  std::optional<Answer> briefly(Try attempt) {
    constexpr double kPart = 0.15;
    const double effort = std::exchange(effort_, kPart * effort_);
    const Deadline deadline = std::exchange(deadline_, after(kPart * seconds_until(deadline_)));
    std::optional<Answer> answer = attempt();
    effort_ = effort;
    deadline_ = deadline;
    return answer;
  }

  /// Takes what it spends out of `budget`.
  Reply ask(const z3::tactic& tactic, const z3::expr_vector& facts, Budget& budget) {
    // Each of Z3's units takes longer on a larger formula.
    const double weight = std::clamp(static_cast<double>(goal_->nodes.size()) / 100, 1.0, 2.5);
    const double cost = weight / budget.per_effort;
    budget.left = std::min(budget.left, (options_.total_effort - spent_) / cost);
    if (budget.left < 1) return {};
    if (passed(deadline_)) {
      ran_out_of_time_ |= may_decide_;
      return {};
    }
    z3::solver solver = tactic.mk_solver();
    constexpr double kLimit = 4e9;
    solver.set("rlimit", static_cast<unsigned>(std::min(budget.left, kLimit)));
    solver.set("timeout",
               static_cast<unsigned>(std::min(1000 * seconds_until(deadline_) + 1, kLimit)));
    solver.set("ctrl_c", false);
    for (const z3::expr fact : facts) solver.add(fact);
    const unsigned before = resources_used(solver);
    Reply reply{solver.check()};
    const double used = resources_used(solver) - before;
    budget.left -= used;
    spent_ += used * cost;
    if (reply.result == z3::unknown && passed(deadline_)) ran_out_of_time_ |= may_decide_;
    if (reply.result == z3::sat) reply.model = solver.get_model();
    if (!options_.query_prefix.empty()) {
      constexpr std::array kStatus{"unsat", "sat", "unknown"};
      write_file(fmt::format("{}-{:03}.smt2", options_.query_prefix.string(), ++queries_),
                 "(set-logic ALL)\n" + solver.to_smt2(kStatus[reply.result]));
    }
    return reply;
  }

  static unsigned resources_used(const z3::solver& solver) {
    const z3::stats stats = solver.statistics();
    for (unsigned i = 0; i < stats.size(); ++i) {
      if (stats.key(i) == "rlimit count") return stats.uint_value(i);
    }
    return 0;
  }

  /// An encoding may allow more than the formula does, so a model counts only if it replays.
  template <class Encoding>
  std::optional<Answer> replay(const Reply& reply, const Encoding& encoding) const {
    if (!reply.model) return std::nullopt;
    std::vector<BigInt> inputs = encoding.inputs(*reply.model);
    inputs.resize(goal_->input_count());
    if (evaluate(*goal_, inputs)[0] == 0) return std::nullopt;
    return Answer{Answer::Status::Found, std::move(inputs)};
  }

  template <class Encoding>
  std::optional<Answer> conclude(const Reply& reply, const Encoding& encoding) const {
    if (reply.result == z3::unsat) return Answer{Answer::Status::Impossible};
    return replay(reply, encoding);
  }

  std::optional<Answer> by_linear_integers() {
    IntegerEncoding encoding(context_, *goal_);
    const z3::tactic smt(context_, "smt");
    Budget budget(kLinearBudget, effort_);
    for (int round = 0; round < kIntegerRounds; ++round) {
      const Reply reply = ask(smt, encoding.facts(), budget);
      if (auto answer = conclude(reply, encoding)) return answer;
      if (!reply.model || !encoding.refine(*reply.model)) break;
      // With one factor of each product held still the problem is exact, so any model is real.
      const z3::expr_vector pinned = encoding.facts_near(*reply.model, round);
      if (auto answer = replay(ask(smt, pinned, budget), encoding)) return answer;
      if (round == kRoundBeforeAlgebra && impossible_by_algebra())
        return Answer{Answer::Status::Impossible};
    }
    return std::nullopt;
  }

  bool impossible_by_algebra() {
    const IntegerEncoding encoding(context_, *goal_);
    Budget budget(kLinearBudget, effort_);
    const auto contradicts = [&](const z3::expr& claim) {
      z3::expr_vector facts(context_);
      facts.push_back(z3::mk_and(encoding.facts()) && claim);
      return ask(z3::tactic(context_, "smt"), facts, budget).result == z3::unsat;
    };
    const z3::expr_vector more = algebraic_facts(
        encoding.arithmetic(), [&](const z3::expr& claim) { return contradicts(!claim); });
    return !more.empty() && contradicts(z3::mk_and(more));
  }

  std::optional<Answer> by_nonlinear_integers() {
    IntegerEncoding encoding(context_, *goal_);
    if (!encoding.multiply_exactly()) return std::nullopt;
    Budget budget(kNonlinearBudget, effort_);
    return conclude(ask(z3::tactic(context_, "smt"), encoding.facts(), budget), encoding);
  }

  std::optional<Answer> by_bits(BitEncoding::Dividers dividers) {
    const BitEncoding encoding(context_, *goal_, dividers);
    Budget budget(kBitBudget, effort_);
    return conclude(ask(z3::tactic(context_, "qfbv"), encoding.facts(), budget), encoding);
  }

  std::optional<Answer> by_floats() {
    const z3::tactic tactic(context_, "qffpbv");
    for (const bool exact_arithmetic : {false, true}) {
      Budget budget(kBitBudget, effort_);
      FloatAbstraction abstraction(*goal_, exact_arithmetic);
      for (int round = 0; round < kFloatRounds; ++round) {
        const BitEncoding encoding(context_, abstraction.goal());
        const Reply reply = ask(tactic, encoding.facts(), budget);
        if (auto answer = conclude(reply, encoding)) return answer;
        if (!reply.model) break;
        if (goal_->contains(Op::Loose)) return std::nullopt;
        if (round == 0) {
          const BitEncoding easy(context_, abstraction.goal_without_reduction());
          if (auto answer = replay(ask(tactic, easy.facts(), budget), easy)) return answer;
        }
        abstraction.refine(encoding.inputs(*reply.model));
      }
    }
    return std::nullopt;
  }

  SolverOptions options_;
  z3::context context_;
  const Formula* goal_ = nullptr;
  double effort_ = 1;
  Deadline deadline_;
  int queries_ = 0;
  /// In the units of `effort_`.
  double spent_ = 0;
  bool may_decide_ = true;
  bool ran_out_of_time_ = false;
};

Solver::Solver(SolverOptions options) : search_(std::make_unique<Search>(std::move(options))) {}
Solver::~Solver() = default;

Answer Solver::find(const Formula& goal, double share) {
  const Clock::time_point start = Clock::now();
  Answer answer = search_->find(goal, share);
  if (answer.found()) answer.inputs.resize(std::max<size_t>(goal.input_count(), 2));
  seconds_ += seconds_since(start);
  ran_out_of_time_ = search_->ran_out_of_time();
  return answer;
}

std::string Solver::version() { return Z3_get_full_version(); }

}  // namespace modcheck
