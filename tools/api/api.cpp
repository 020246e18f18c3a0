#include <fmt/format.h>

#include <map>

#include "fuzz/engines/edges.h"
#include "modcheck/oracle.h"
#include "oracle/errors.h"
#include "oracle/judge.h"
#include "oracle/reference.h"
#include "oracle/value.h"
#include "targets/run/cpu/guard.h"

namespace modcheck {

namespace {

Contract contract_of(std::string_view op, std::string_view type, std::string_view assume = {}) {
  Contract contract{
      .op = parse<Operation>(op), .type = parse<Type>(type), .assume = std::string(assume)};
  require_exists(contract.op, contract.type);
  return contract;
}

}  // namespace

std::optional<uint64_t> expected_bits(std::string_view op, std::string_view type, uint64_t a,
                                      uint64_t b) {
  const Contract contract = contract_of(op, type);
  const Pair pair{a & all_ones(contract.type), b & all_ones(contract.type)};
  if (is_exceptional(contract.op, contract.type, pair)) return std::nullopt;
  return reference(contract.op, contract.type, pair);
}

std::string find_failures(std::string_view op, std::string_view type,
                          const std::function<uint64_t(uint64_t, uint64_t)>& function,
                          std::string_view assume) {
  constexpr uint64_t kRounds = 16;
  const Plan plan{contract_of(op, type, assume)};
  Judge judge(plan.contract);
  Column values(plan.contract.type);
  uint64_t judged = 0;
  // The edge cases come simplest first, so the first failure of each kind is kept.
  std::map<Kind, std::string> failures;
  const auto note = [&](Kind kind, Pair pair, std::optional<Bits> actual) {
    if (failures.contains(kind)) return;
    const auto text = [&](Bits bits) { return format_value(plan.contract.type, bits); };
    failures[kind] =
        fmt::format("{}  a = {}, b = {}   Python: {}{}\n", name(kind), text(pair.a), text(pair.b),
                    text(judge.expected(pair).value()), actual ? "   got: " + text(*actual) : "");
  };
  const BatchSink examine = [&](Batch& batch) {
    batch.remove(judge.outside_domain(batch));
    values.resize(batch.size());
    volatile size_t done = 0;
    const auto work = [&] {
      const FloatEnvironment restore;
      for (size_t i = 0; i < batch.size(); done = ++i)
        values.set(i, function(batch.a[i], batch.b[i]));
    };
    const std::optional<Stop> stop = run_guarded(work, done, {});
    if (stop)
      note(stop->reason == Stop::Reason::Hang ? Kind::Hang : Kind::Crash, batch[stop->index],
           std::nullopt);
    batch.resize(done);
    for (const Mismatch mismatch : judge.compare(batch, values))
      note(mismatch.kind, batch[mismatch.index], values[mismatch.index]);
    judged += batch.size();
    return !failures.contains(Kind::Hang);
  };
  for (uint64_t seed = 0; seed < kRounds && failures.empty(); ++seed)
    run_edges(plan, seed, 4096, examine);
  if (judged == 0 && failures.empty())
    throw InputError(fmt::format("no pair that was tried satisfies '{}'", assume));

  std::string text;
  for (const auto& failure : failures) text += failure.second;
  return text;
}

}  // namespace modcheck
