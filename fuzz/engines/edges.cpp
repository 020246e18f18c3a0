#include "fuzz/engines/edges.h"

#include "fuzz/inputs/generator.h"
#include "fuzz/inputs/operands.h"
#include "fuzz/inputs/random.h"

namespace modcheck {
namespace {

constexpr size_t kSamplePerStrategy = 4096;
constexpr int kRoundsWithDivisor = 32;

/// Grows a square, so that pairs of two simple values come before any pair with a harder one.
std::vector<Pair> cross_product(const std::vector<Bits>& values) {
  std::vector<Pair> pairs;
  pairs.reserve(values.size() * values.size());
  for (size_t edge = 0; edge < values.size(); ++edge) {
    for (size_t i = 0; i < edge; ++i) {
      pairs.insert(pairs.end(), {{values[i], values[edge]}, {values[edge], values[i]}});
    }
    pairs.push_back({values[edge], values[edge]});
  }
  return pairs;
}

}  // namespace

void run_edges(const Plan& plan, uint64_t seed, size_t batch_size, const BatchSink& sink) {
  const Contract& contract = plan.contract;
  std::vector<Bits> values = boundary_values(contract.type);
  for (const Bits value : dictionary(plan)) {
    if (!std::ranges::contains(values, value)) values.push_back(value);
  }
  std::vector<Pair> pairs;
  if (contract.divisor) {
    for (const Bits a : values) pairs.push_back({a, *contract.divisor});
  } else {
    pairs = cross_product(values);
  }
  for (size_t start = 0; start < pairs.size(); start += batch_size) {
    Batch batch(contract.type,
                std::span(pairs).subspan(start, std::min(batch_size, pairs.size() - start)));
    if (!sink(batch)) return;
  }

  Random random(seed);
  Batch batch(contract.type);
  for (int i = 0; i < kStrategyCount * (contract.divisor ? kRoundsWithDivisor : 1); ++i) {
    std::vector<Pair> literals = plan.seeds;
    literals.resize(64);
    std::generate(literals.begin() + std::ssize(plan.seeds), literals.end(),
                  [&] { return random.pick(pairs); });
    generate({static_cast<Strategy>(i % kStrategyCount), random(), kSamplePerStrategy}, literals,
             contract.divisor, batch);
    if (!sink(batch)) return;
  }
}

}  // namespace modcheck
