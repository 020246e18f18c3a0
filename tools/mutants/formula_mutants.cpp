#include "tools/mutants/formula_mutants.h"

#include <mutex>

#include "fuzz/check/workshop.h"
#include "fuzz/inputs/random.h"
#include "oracle/errors.h"
#include "oracle/formula/evaluator.h"
#include "oracle/formula/terms.h"
#include "oracle/judge.h"
#include "oracle/model/target_model.h"
#include "tools/mutants/originals.h"

namespace modcheck {

namespace {

constexpr double kSecondsEach = 0.25;

Term changed(Term term, const std::vector<Term>& earlier, Random& random) {
  static const std::vector<std::vector<Op>> kFamilies{
      {Op::Add, Op::Sub, Op::Mul},
      {Op::SDiv, Op::SRem, Op::FloorDiv, Op::FloorMod, Op::UDiv, Op::URem},
      {Op::And, Op::Or, Op::Xor},
      {Op::Shl, Op::LShr, Op::AShr},
      {Op::Eq, Op::SLess, Op::ULess},
      {Op::SignExtend, Op::ZeroExtend}};
  Node node = term.node();
  std::vector<Term> operands(arity(node.op));
  for (int i = 0; i < arity(node.op); ++i) operands[i] = term.operand(i);
  Term& operand = operands[random.below(operands.size())];
  const Term other = random.pick(earlier);
  if (operand.width() == kUnbounded) return term;
  switch (random.below(5)) {
    case 0: operand = operand + operand.like(random.below(2) == 0 ? 1 : -1); break;
    case 1: operand = other.width() == operand.width() ? other : ~operand; break;
    case 2:
      operand =
          operand.like(two_to(static_cast<int>(random.below(operand.width()))) - random.below(2));
      break;
    default:
      for (const std::vector<Op>& family : kFamilies) {
        if (std::ranges::contains(family, node.op)) node.op = random.pick(family);
      }
  }
  return term.builder().make(node.op, node.width, operands);
}

/// Changes one to three operations, and gives every site the number 1.
Formula mutant_of(const Plan& plan, Random& random) {
  const Formula& formula = plan.target.formula.value();
  Builder builder;
  std::vector<Term> earlier{builder.input(plan.contract.type), builder.input(plan.contract.type)};
  const auto operations =
      std::ranges::count_if(formula.nodes, [](const Node& node) { return arity(node.op) > 0; });
  std::vector<uint64_t> places(1 + random.below(3));
  for (uint64_t& place : places) place = 2 + random.below(operations);
  const std::vector<Term> outputs = builder.import(formula, earlier, [&](Term term) {
    const bool chosen = std::ranges::contains(places, earlier.size()) && arity(term.node().op) > 0;
    return earlier.emplace_back(chosen ? changed(term, earlier, random) : term);
  });
  return builder.extract(
      {outputs[kValueOutput], zext(~eq(outputs[kFirstSiteOutput], 0), kSiteWidth)});
}

bool fails_on_any(const Contract& contract, const Formula& formula, Batch batch) {
  Judge judge(contract);
  batch.remove(judge.outside_domain(batch));
  Column values(contract.type);
  Column sites(Type::U8);
  Evaluator(formula).run({&batch.a, &batch.b}, {&values, &sites});
  return std::ranges::contains(std::span(sites.data<uint8_t>(), sites.size()), 1) ||
         !judge.compare(batch, values).empty();
}

Batch every_pair(Type type) {
  Batch batch(type);
  batch.resize(1 << 16);
  for (size_t i = 0; i < batch.size(); ++i) batch.set(i, {i >> 8, i & 255});
  return batch;
}

}  // namespace

SoundnessCount check_formula_mutants(uint64_t first, uint64_t count, unsigned threads) {
  Workshop workshop;
  std::vector<Request> specs;
  for (const Original& original : originals({Type::I8, Type::U8}))
    specs.push_back(spec_of(original, workshop.scratch()));
  std::vector<Job> jobs = workshop.expand(specs, threads);
  in_parallel(jobs.size(), threads, [&](size_t i) {
    workshop.build(jobs[i]);
    if (!jobs[i].plan) throw Unavailable(jobs[i].result.reason);
  });

  const SiteTable one_site{{Site{}}};
  std::mutex mutex;
  SoundnessCount total;
  in_parallel(count, threads, [&](size_t i) {
    // Giving up is not a wrong answer, so a hard mutant is worth little time.
    Solver solver({.deadline = after(kSecondsEach)});
    Random random(first + i);
    const Plan& plan = jobs[random.below(jobs.size())].plan.value();
    const Contract& contract = plan.contract;
    const Formula mutant = mutant_of(plan, random);
    Model model;
    const PairClaims claims(contract, one_site, add_function(model, contract, mutant));
    Prover prover(model, solver);
    Answer answer = prover.find(claims.is_defined().fails);
    if (answer.impossible()) answer = prover.find(claims.is_right().fails);
    const bool fails =
        fails_on_any(contract, mutant,
                     answer.found() ? Batch(contract.type, std::array{pair_of(answer, contract)})
                                    : every_pair(contract.type));
    const std::scoped_lock lock(mutex);
    ++(answer.found() ? total.refuted : answer.impossible() ? total.proved : total.unsettled);
    if (fails ? answer.impossible() : answer.found()) total.wrong.push_back(first + i);
  });
  return total;
}

}  // namespace modcheck
