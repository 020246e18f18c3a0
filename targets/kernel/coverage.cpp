#include "targets/kernel/coverage.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/kernel/index_form.h"

namespace modcheck {

namespace {

using Access = KernelModel::Access;

/// Some thread other than the model's own. Whatever is not given for it gets a new unknown, with
/// the facts of the old.
class OtherThread {
 public:
  explicit OtherThread(KernelModel& kernel) : kernel_(kernel), model_(kernel.model) {}

  /// `is_real` tells where an unknown's facts can be relied on.
  Term copy(Term term, const std::function<Term(Term input)>& is_real) {
    for (const Term input : inputs_of({term})) {
      if (kernel_.is_uniform(input) || values.contains(input.ref())) continue;
      const Unknown old = model_[input];
      const Term fresh = values[input.ref()] = model_.add(old.role, input.width(), is_signed(input.node().from)).term;
      const Term fact = ~is_real(input) | copy(old.fact, is_real);
      model_[fresh].fact = fact;
    }
    return substitute(term, values);
  }

  Replacements values;

 private:
  KernelModel& kernel_;
  Model& model_;
};

/// Divides a distance among the digits, the heaviest first.
std::map<Ref, Term> digits_at(const IndexForm& form, Term element) {
  std::map<Ref, Term> digits;
  Term rest = LinearForm(form.falls ? form.first - element : element - form.first).term();
  for (const auto& [variable, weight, typical] : form.digits) {
    // With a constant factor apart, the product is the one that the index itself has.
    const LinearForm factors(weight);
    BigInt common = factors.constant;
    for (const BigInt& coefficient : factors.coefficients | std::views::values) common = gcd(common, coefficient);
    Term digit = rest;
    for (const Term divisor : {rest.like(abs(common)), factors.divided_by(abs(common)).value().term()}) {
      if (!divisor.is(1)) digit = apply(Op::FloorDiv, digit, divisor);
    }
    digits[variable.ref()] = digit;
    rest = LinearForm(rest - expanded_product(digit, weight)).term();
  }
  return digits;
}

/// That the thread and the passes which this write's index points to do write the element.
class Writer {
 public:
  Writer(KernelModel& kernel, const Access& write, const KernelModel::Element& wanted)
      : kernel_(kernel), write_(write), wanted_(wanted), other_(kernel) {}

  Term writes() {
    const Term element = zext(wanted_.index, kUnbounded);
    const IndexForm form = form_of(kernel_, write_.index);
    const auto is_uniform = [&](Term input) { return kernel_.is_uniform(input); };
    const auto is_computable = [&](const IndexForm::Digit& digit) { return std::ranges::all_of(inputs_of({digit.weight}), is_uniform); };
    if (!std::ranges::all_of(inputs_of({form.first}), is_uniform) || !std::ranges::all_of(form.digits, is_computable)) return never();
    const std::map<Ref, Term> digits = digits_at(form, element);
    const auto digit_of = [&](Term variable) { return digits.contains(variable.ref()) ? digits.at(variable.ref()) : element.like(0); };

    is_real_ = {kernel_.model.builder.boolean(true)};
    std::vector<Term> places(std::from_range, kernel_.thread);
    places.append_range(kernel_.block);
    for (const Term place : inputs_of(places)) {
      give(place, digit_of(place));
      is_real_.back() = is_real_.back() & substitute(kernel_.model[place].fact, other_.values);
    }
    for (const size_t number : write_.loops) {
      const CountedLoop& counted = kernel_.loops.at(number);
      const Loop& loop = kernel_.model.loops[number];
      if (!counted.is_exact) return never();
      const Term entered = copy(loop.entered);
      const Term pass = number == write_.loops.back() ? last_pass(counted, loop.pass).value_or(digit_of(loop.pass)) : digit_of(loop.pass);
      is_real_.push_back(is_real_.back() & entered);
      give(loop.pass, pass);
      for (const auto& [counter, closed_form] : counted.counters) {
        const Term value = copy(closed_form);
        other_.values[counter] = value;
      }
      const Term is_reached = copy(counted.is_reached);
      is_real_.back() = is_real_.back() & is_reached;
    }
    if (const auto own = kernel_.elements.find(write_.index.ref()); own != kernel_.elements.end()) {
      other_.values[own->second.a.ref()] = wanted_.a;
      if (own->second.b != wanted_.b) other_.values[own->second.b.ref()] = wanted_.b;
    }
    return is_real_.back() & copy(write_.reached & eq(write_.index, wanted_.index));
  }

 private:
  Term never() const { return kernel_.model.builder.boolean(false); }

  void give(Term input, Term exact) {
    other_.values[input.ref()] = trunc(exact, input.width());
    is_real_.back() = is_real_.back() & fits(exact, input.width(), false);
  }

  /// Facts were proved of real threads and passes, and might contradict each other for any other.
  Term copy(Term term) {
    return other_.copy(term, [&](Term input) {
      const auto is_inside = [&](size_t loop) { return kernel_.model.loops[loop].first_input <= input.node().index; };
      return is_real_.at(std::ranges::count_if(write_.loops, is_inside));
    });
  }

  /// For a loop that takes up where an earlier one left off, as a scalar tail does.
  std::optional<Term> last_pass(const CountedLoop& counted, Term pass) {
    const Term index = substitute(write_.index, counted.counters);
    const std::vector<Term> inputs = inputs_of({index});
    const auto is_result = [&](Term input) { return kernel_.model[input].role == Unknown::Role::LoopResult; };
    if (std::ranges::none_of(inputs, is_result)) return std::nullopt;
    const IndexForm form = form_of(kernel_, index, {pass});
    const Term start = sext(substitute(index, {{pass.ref(), pass.like(0)}}), kUnbounded);
    const auto is_of_loop = [&](Term input) { return input.node().index >= kernel_.model.loops[write_.loops.back()].first_input; };
    if (form.digits.empty() || std::ranges::any_of(inputs_of({start, form.digits[0].weight}), is_of_loop)) return std::nullopt;
    return copy(digits_at({start, form.digits, form.falls}, zext(wanted_.index, kUnbounded)).at(pass.ref()));
  }

  KernelModel& kernel_;
  const Access& write_;
  const KernelModel::Element& wanted_;
  OtherThread other_;
  /// That the thread exists, and then that it also comes to each loop's pass.
  std::vector<Term> is_real_;
};

/// A loop's last pass and its others make one write twice over.
std::vector<Access> joined(const std::vector<Access>& accesses, bool across_stages) {
  std::vector<Access> all;
  for (const Access& access : accesses) {
    const auto same = std::ranges::find_if(all, [&](const Access& other) {
      return other.index == access.index && other.loops == access.loops && (across_stages || other.stage == access.stage);
    });
    if (same == all.end()) {
      all.push_back(access);
    } else {
      same->reached = without_idle_parts(same->reached | access.reached);
      if (same->value == Term()) same->value = access.value;
    }
  }
  return all;
}

}  // namespace

Coverage coverage_of(KernelModel& kernel) {
  const Term element = zext(kernel.add_uniform(KernelModel::kSizeWidth), 64);
  const KernelModel::Element wanted = kernel.element_at(element);
  for (const Term operand : inputs_of({wanted.a, wanted.b})) kernel.make_uniform(operand);
  Term is_missed = ult(element, kernel.size());
  for (const Access& write : joined(kernel.writes, true)) is_missed = is_missed & ~Writer(kernel, write, wanted).writes();
  return {element, is_missed};
}

bool is_never_written(KernelModel& kernel, Prover& prover, const Coverage& coverage, const Answer& answer) {
  const auto as_in_answer = [&](Term term) { return eq(term, prover.value_of(term, answer)); };
  Term is_that_launch = as_in_answer(coverage.element) & as_in_answer(kernel.size());
  for (const LaunchPlan::Variable& variable : kernel.plan.variables) is_that_launch = is_that_launch & as_in_answer(kernel.values[variable.slot]);
  return std::ranges::all_of(kernel.writes, [&](const Access& write) {
    return prover.find(is_that_launch & write.reached & eq(write.index, coverage.element)).impossible();
  });
}

std::vector<Term> collisions_of(KernelModel& kernel) {
  const std::vector<Access> touches = joined(kernel.touches, false);
  std::vector<Term> goals;
  for (const Access& write : touches) {
    if (write.value == Term()) continue;
    std::map<size_t, Term> by_stage;
    OtherThread other(kernel);
    const auto copy = [&](Term term) { return other.copy(term, [&](Term input) { return input.builder().boolean(true); }); };
    const Term makes_it = copy(write.reached);
    for (const Access& touch : touches) {
      Term is_same = makes_it.builder().boolean(&touch == &write);
      for (size_t i = 0; i < 3; ++i) is_same = is_same & eq(kernel.thread[i], copy(kernel.thread[i])) & eq(kernel.block[i], copy(kernel.block[i]));
      for (const size_t loop : write.loops) is_same = is_same & eq(kernel.model.loops[loop].pass, copy(kernel.model.loops[loop].pass));
      const Term meets = touch.reached & eq(touch.index, copy(write.index)) & ~is_same;
      Term& any = by_stage.try_emplace(touch.stage, meets).first->second;
      any = any | meets;
    }
    for (const Term any : by_stage | std::views::values) goals.push_back(makes_it & any);
  }
  return goals;
}

}  // namespace modcheck
