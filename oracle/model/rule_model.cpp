#include "oracle/model/rule_model.h"

#include <cmath>
#include <random>
#include <ranges>

#include "oracle/expression/lowering.h"
#include "oracle/formula/evaluator.h"
#include "oracle/formula/lane.h"
#include "oracle/formula/terms.h"
#include "oracle/model/prover.h"

namespace modcheck {
namespace {

using Point = std::vector<BigInt>;

/// Counts, so that the clock has no say in which points are tried.
constexpr int kSmallPointsBeforeProof = 128;
constexpr int kSamplesBeforeProof = 24;
constexpr int kSmallPointsWithoutProof = 65'536;
constexpr int kSamplesWithoutProof = 40'000;
constexpr double kShareWhenRefuted = 0.05;

/// The outputs of a rule's formula. `kFailure` is 0 for none, 1 for a wrong value, and 2 + i for
/// the right side's i-th fault.
enum Output : uint8_t { kApplies, kFailure, kLeft, kRight };

class RuleModel {
 public:
  RuleModel(const SourceLine& source, std::optional<Type> machine, Solver& solver,
            const std::vector<std::string>& constants)
      : source_(source), machine_(machine), prover_(model_, solver) {
    const RuleSyntax rule = parse_rule(source);
    for (const Expression* side : {&rule.left, &rule.right})
      collect_variables(*side, outcome_.variables);
    if (rule.condition) collect_variables(*rule.condition, outcome_.variables);
    Scope scope;
    for (const std::string& name : outcome_.variables) {
      scope[name] = machine ? number_of(*machine, builder_.input(*machine))
                            : Number{.term = builder_.input(kUnbounded, true)};
    }
    // A condition is a statement about the values, so its own arithmetic is exact.
    Lowering condition(builder_, source, scope, {.gcds = &gcds_});
    Lowering left(builder_, source, scope, {machine, constants, &gcds_});
    Lowering right(builder_, source, scope, {machine, constants, &gcds_});
    const Term holds = rule.condition ? condition.admits(*rule.condition) : builder_.boolean(true);
    const Term left_value = left.integer(rule.left);
    const Term right_value = right.integer(rule.right);
    applies_ = holds & left.faultless() & ~left.is_skipped() & ~right.is_skipped();
    for (const GcdUnknowns& gcd : gcds_) applies_ = applies_ & gcd.definition();
    faults_ = right.faults();
    failure_ = zext(~eq(left_value, right_value), kSiteWidth);
    for (size_t i = faults_.size(); i-- > 0;)
      failure_ = select(faults_[i].condition, failure_.like(2 + i), failure_);
    formula_ = builder_.extract({applies_, failure_, left_value, right_value});
  }

  RuleOutcome run() {
    try_small_values(kSmallPointsBeforeProof);
    sample(kSamplesBeforeProof);
    if (outcome_.points == 0) {
      const Answer anywhere = prover_.find(applies_);
      if (anywhere.impossible())
        source_.fail(0,
                     "this rule applies nowhere: no values meet its condition and give its left "
                     "side a value");
      if (anywhere.found()) judge(anywhere.inputs);
    }
    const bool defined = exhaust(ult(failure_.like(1), failure_));
    const bool equal = exhaust(eq(failure_, 1));
    outcome_.proved = defined && equal && found_.empty() && outcome_.points > 0;
    if (!outcome_.proved && found_.empty()) try_small_values(kSmallPointsWithoutProof);
    if (!outcome_.proved && found_.empty()) sample(kSamplesWithoutProof);
    for (const auto& [failure, point] : found_)
      outcome_.violations.push_back(violation(failure, shrink(failure, point)));
    return outcome_;
  }

 private:
  /// True once no failure of this class is left to find.
  bool exhaust(Term in_class) {
    return prover_.list_causes({applies_ & in_class, failure_},
                               {.seen =
                                    [&] {
                                      return found_ | std::views::keys |
                                             std::ranges::to<std::set<uint32_t>>();
                                    },
                                .run = [&](Term, const Answer& answer) { judge(answer.inputs); },
                                .share = [&] { return found_.empty() ? 1 : kShareWhenRefuted; }}) ==
           Prover::Search::Complete;
  }

  std::vector<BigInt> outputs_at(Point point) const {
    for (const GcdUnknowns& gcd : gcds_) gcd.solve(point);
    return evaluate(formula_, point);
  }

  std::optional<size_t> failure_at(const Point& point) const {
    const std::vector<BigInt> outputs = outputs_at(point);
    return outputs[kApplies] == 0 ? std::nullopt : std::optional(outputs[kFailure].get_ui());
  }

  void judge(Point point) {
    point.resize(outcome_.variables.size());
    for (BigInt& value : point) value = in_range(value);
    const std::optional<size_t> failure = failure_at(point);
    if (!failure) return;
    ++outcome_.points;
    if (*failure != 0) found_.try_emplace(*failure, point);
  }

  BigInt in_range(const BigInt& value) const {
    if (!machine_) return value;
    const BigInt bits = wrap(value, width(*machine_));
    return is_signed(*machine_) ? as_signed(bits, width(*machine_)) : bits;
  }

  /// Every point of the largest box around zero that has at most `most` of them.
  void try_small_values(int most) {
    Point point(outcome_.variables.size());
    if (point.empty()) return;
    const auto dimensions = static_cast<double>(point.size());
    const auto side = static_cast<int>(std::pow(most + 0.5, 1 / dimensions));
    const auto count = std::lround(std::pow(side, dimensions));
    const bool has_sign = !machine_ || is_signed(*machine_);
    for (long i = 0; i < count && !interrupted; ++i) {
      long digits = i;
      for (BigInt& value : point) {
        const long rank = digits % side;
        digits /= side;
        value = !has_sign ? rank : rank % 2 == 1 ? (rank + 1) / 2 : -rank / 2;
      }
      judge(point);
    }
  }

  void sample(int count) {
    std::mt19937_64 random(count);
    Point point(outcome_.variables.size());
    for (int i = 0; i < count && !interrupted; ++i) {
      const uint64_t most_bits = i % 4 == 3 ? 63 : 3 + i % 4 * 2;
      for (BigInt& value : point) {
        value = random() >> (63 - random() % most_bits);
        if (random() % 3 == 0) value = -value;
        // Signed overflow is near this value, and unsigned wrapping near zero.
        if (machine_ && i % 8 == 0 && random() % 2 == 0) value += two_to(width(*machine_) - 1);
      }
      judge(point);
    }
  }

  Point shrink(size_t failure, Point point) const {
    const auto fits = [&](const BigInt& value) { return in_range(value) == value; };
    shrink_values(point, std::views::iota(size_t{0}, point.size()) | std::ranges::to<std::vector>(),
                  [&] { return std::ranges::all_of(point, fits) && failure_at(point) == failure; });
    return point;
  }

  RuleViolation violation(size_t failure, const Point& point) const {
    const std::vector<BigInt> outputs = outputs_at(point);
    if (failure == 1) return {std::nullopt, point, outputs[kLeft], outputs[kRight]};
    return {faults_[failure - 2].site, point, outputs[kLeft]};
  }

  const SourceLine& source_;
  std::optional<Type> machine_;
  Model model_;
  Builder& builder_ = model_.builder;
  Prover prover_;
  std::vector<GcdUnknowns> gcds_;
  Term applies_;
  Term failure_;
  std::vector<Lowering::Fault> faults_;
  Formula formula_;
  std::map<size_t, Point> found_;
  RuleOutcome outcome_;
};

}  // namespace

RuleOutcome prove_rule(const SourceLine& rule, std::optional<Type> machine, Solver& solver,
                       const std::vector<std::string>& constants) {
  return RuleModel(rule, machine, solver, constants).run();
}

}  // namespace modcheck
