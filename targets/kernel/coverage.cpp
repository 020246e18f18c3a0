#include "targets/kernel/coverage.h"

#include <algorithm>
#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/kernel/digits.h"
#include "targets/kernel/index_form.h"
#include "targets/kernel/unwrapping.h"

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
      const Term fresh = values[input.ref()] =
          model_.add(old.role, input.width(), is_signed(input.node().from)).term;
      const Term fact = ~is_real(input) | copy(old.fact, is_real);
      model_[fresh].fact = fact;
    }
    return substitute(term, values);
  }

  /// For a thread that is known to exist.
  Term copy(Term term) {
    return copy(term, [](Term input) { return input.builder().boolean(true); });
  }

  Replacements values;

 private:
  KernelModel& kernel_;
  Model& model_;
};

/// That the thread and the passes which this write's index points to do write the element.
class Writer {
 public:
  Writer(KernelModel& kernel, const Access& write, const KernelModel::Element& wanted)
      : kernel_(kernel), write_(write), wanted_(wanted), other_(kernel) {}

  Term writes(const IndexForm& form, Term base) {
    const Term element = zext(wanted_.index, kUnbounded);
    const auto is_uniform = [&](Term input) { return kernel_.is_uniform(input); };
    const auto is_computable = [&](const IndexForm::Digit& digit) {
      return std::ranges::all_of(inputs_of({digit.weight}), is_uniform);
    };
    if (!std::ranges::all_of(inputs_of({form.first}), is_uniform) ||
        !std::ranges::all_of(form.digits, is_computable))
      return never();
    const std::map<Ref, Term> digits = digits_at(kernel_, form, base, element);
    const auto digit_of = [&](Term variable) {
      return digits.contains(variable.ref()) ? digits.at(variable.ref()) : element.like(0);
    };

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
      const Term pass = number == write_.loops.back()
                            ? last_pass(counted, loop.pass).value_or(digit_of(loop.pass))
                            : digit_of(loop.pass);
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
      const auto is_inside = [&](size_t loop) {
        return kernel_.model.loops[loop].first_input <= input.node().index;
      };
      return is_real_.at(std::ranges::count_if(write_.loops, is_inside));
    });
  }

  /// For a loop that takes up where an earlier one left off, as a scalar tail does.
  std::optional<Term> last_pass(const CountedLoop& counted, Term pass) {
    const Term index = substitute(write_.index, counted.counters);
    const std::vector<Term> inputs = inputs_of({index});
    const auto is_result = [&](Term input) {
      return kernel_.model[input].role == Unknown::Role::LoopResult;
    };
    if (std::ranges::none_of(inputs, is_result)) return std::nullopt;
    const IndexForm form = form_of(kernel_, index, {pass});
    const Term start = sext(substitute(index, {{pass.ref(), pass.like(0)}}), kUnbounded);
    const auto is_of_loop = [&](Term input) {
      return input.node().index >= kernel_.model.loops[write_.loops.back()].first_input;
    };
    if (form.digits.empty() ||
        std::ranges::any_of(inputs_of({start, form.digits[0].weight}), is_of_loop))
      return std::nullopt;
    return copy(
        digits_at(kernel_, {start, form.digits, form.falls}, start, zext(wanted_.index, kUnbounded))
            .at(pass.ref()));
  }

  KernelModel& kernel_;
  const Access& write_;
  const KernelModel::Element& wanted_;
  OtherThread other_;
  /// That the thread exists, and then that it also comes to each loop's pass.
  std::vector<Term> is_real_;
};

/// The first element of the forms that have these weights, and so share out the same stretches.
Term base_of(KernelModel& kernel, const IndexForm& form, const std::vector<IndexForm>& all) {
  Term base = form.first;
  for (const IndexForm& other : all) {
    const auto weight = &IndexForm::Digit::weight;
    if (form.digits.empty() || other.falls != form.falls ||
        !std::ranges::equal(other.digits, form.digits, {}, weight, weight))
      continue;
    const auto lead = [&](Term first) {
      return typical_value(kernel, form.falls ? other.first - first : first - other.first);
    };
    if (lead(base) > 0 && lead(form.first) < form.digits[0].typical) base = other.first;
  }
  return base;
}

/// A loop's last pass and its others make one write twice over.
std::vector<Access> joined(const std::vector<Access>& accesses, bool across_stages) {
  std::vector<Access> all;
  for (const Access& access : accesses) {
    const auto same = std::ranges::find_if(all, [&](const Access& other) {
      return other.index == access.index && other.loops == access.loops &&
             (across_stages || other.stage == access.stage);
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
  const std::vector<Access> writes = joined(kernel.writes, true);
  std::vector<IndexForm> forms;
  forms.reserve(writes.size());
  for (const Access& write : writes) forms.push_back(form_of(kernel, write.index));
  Coverage coverage{element, is_missed, is_missed};
  for (const auto& [write, form] : std::views::zip(writes, forms)) {
    const Term is_written =
        Writer(kernel, write, wanted).writes(form, base_of(kernel, form, forms));
    std::vector<Term> places = conjuncts_of(is_written);
    const auto of_data = std::ranges::stable_partition(
        places, [&](Term part) { return !kernel.reads_operand(part); });
    const Term data = conjunction(kernel.model.builder, {of_data.begin(), of_data.end()});
    places.erase(of_data.begin(), of_data.end());
    coverage.is_missed = coverage.is_missed & ~is_written;
    coverage.is_missed_or_wraps =
        coverage.is_missed_or_wraps &
        ~(data & Unwrapper::stronger(conjunction(kernel.model.builder, places)));
  }
  return coverage;
}

bool is_never_written(KernelModel& kernel, Prover& prover, const Coverage& coverage,
                      const Answer& answer) {
  const auto as_in_answer = [&](Term term) { return eq(term, prover.value_of(term, answer)); };
  Term is_that_launch = as_in_answer(coverage.element) & as_in_answer(kernel.size());
  for (const LaunchPlan::Variable& variable : kernel.plan.variables)
    is_that_launch = is_that_launch & as_in_answer(kernel.values[variable.slot]);
  return std::ranges::all_of(kernel.writes, [&](const Access& write) {
    return prover.find(is_that_launch & write.reached & eq(write.index, coverage.element))
        .impossible();
  });
}

std::optional<Overlap> find_overlap(KernelModel& kernel, Prover& prover, size_t dimension) {
  constexpr uint64_t kSize = 1 << 15;
  Term is_usual = kernel.model.builder.boolean(true);
  for (const auto& [variable, setting] :
       std::views::zip(kernel.plan.variables, plan_launch(kernel.plan, {}, kSize).settings)) {
    const Term value = kernel.values[variable.slot];
    is_usual = is_usual & eq(value, value.like(setting.bits));
  }
  // Where a loop's model allows passes that no run makes, an answer would mean nothing.
  std::vector<Access> writes = joined(kernel.writes, true);
  std::erase_if(writes, [&](const Access& write) {
    return std::ranges::any_of(write.loops,
                               [&](size_t loop) { return !kernel.loops.at(loop).is_exact; });
  });
  if (writes.empty()) return std::nullopt;
  const auto start = [&](const Access& write) {
    return typical_value(kernel, through_loops(kernel, write.index));
  };
  const Access& first = *std::ranges::min_element(writes, {}, start);
  OtherThread other(kernel);
  const Term block = other.copy(kernel.block[dimension]);
  const Term element = other.copy(first.index);
  Term meets = is_usual.like(0);
  for (const Access& write : writes) {
    if (write.stage == first.stage) meets = meets | (write.reached & eq(write.index, element));
  }
  const Term overlaps = meets & other.copy(first.reached) & eq(kernel.block[dimension], 0) &
                        ~eq(block, 0) &
                        ult(block + block.like(1), kernel.values[kernel.slots.grid(dimension)]);
  const Answer in_any = prover.find(overlaps);
  if (in_any.impossible()) return std::nullopt;
  const Answer in_usual = prover.find(overlaps & is_usual);
  const Answer& answer = in_usual.found() ? in_usual : in_any;
  if (!answer.found()) return std::nullopt;
  const auto value_of = [&](Term term) { return prover.value_of(term, answer).get_ui(); };
  return Overlap{value_of(block), value_of(element),
                 value_of(kernel.values[kernel.slots.block(dimension)])};
}

std::vector<Term> collisions_of(KernelModel& kernel) {
  const std::vector<Access> touches = joined(kernel.touches, false);
  std::vector<Term> goals;
  for (const Access& write : touches) {
    if (write.value == Term()) continue;
    std::map<size_t, Term> by_stage;
    OtherThread other(kernel);
    const Term makes_it = other.copy(write.reached);
    for (const Access& touch : touches) {
      Term is_same = makes_it.builder().boolean(&touch == &write);
      for (size_t i = 0; i < 3; ++i)
        is_same = is_same & eq(kernel.thread[i], other.copy(kernel.thread[i])) &
                  eq(kernel.block[i], other.copy(kernel.block[i]));
      for (const size_t loop : write.loops)
        is_same =
            is_same & eq(kernel.model.loops[loop].pass, other.copy(kernel.model.loops[loop].pass));
      const Term meets = touch.reached & eq(touch.index, other.copy(write.index)) & ~is_same;
      Term& any = by_stage.try_emplace(touch.stage, meets).first->second;
      any = any | meets;
    }
    for (const Term any : by_stage | std::views::values) goals.push_back(makes_it & any);
  }
  return goals;
}

}  // namespace modcheck
