// Measures how far the prover can be trusted, and how much it settles.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <set>
#include <thread>

#include "fuzz/check/check.h"
#include "tools/mutants/formula_mutants.h"
#include "tools/mutants/originals.h"

namespace modcheck {
namespace {

int measure_soundness(uint64_t seed, uint64_t count, unsigned threads) {
  const SoundnessCount total = check_formula_mutants(seed << 32, count, threads);
  fmt::print("{} mutants: {} proved, {} refuted, {} unsettled, {} wrong {}\n", count, total.proved,
             total.refuted, total.unsettled, total.wrong.size(), total.wrong);
  return total.wrong.empty() ? 0 : 1;
}

int measure_reach(uint64_t seed, uint64_t count, unsigned threads) {
  const std::vector<Original> correct = originals({Type::I64, Type::U64});
  Random random(seed);
  std::set<std::string> seen;
  std::map<Verdict, uint64_t> verdicts;
  for (uint64_t tried = 0; seen.size() - verdicts[Verdict::Error] < count && tried < 100 * count;
       ++tried) {
    const Original mutant = mutate_tokens(random.pick(correct), random);
    if (!seen.insert(mutant.source()).second) continue;
    ScratchFolder scratch;
    const Verdict verdict = check({spec_of(mutant, scratch)}, {.jobs = threads}).front().verdict;
    ++verdicts[verdict];
    if (verdict == Verdict::Tested || verdict == Verdict::Inconclusive)
      fmt::print("unsettled: {}\n", mutant.body);
  }
  fmt::print("{} mutants that compile: {} proved, {} refuted\n",
             seen.size() - verdicts[Verdict::Error], verdicts[Verdict::Proved],
             verdicts[Verdict::Refuted]);
  return 0;
}

int run(int argc, char** argv) {
  CLI::App app("Checks mutants of correct implementations.");
  uint64_t seed = 1;
  uint64_t count = 1000;
  unsigned threads = std::thread::hardware_concurrency();
  app.fallthrough()->require_subcommand(1);
  app.add_option("--seed", seed);
  app.add_option("--count", count);
  app.add_option("--jobs", threads);
  const CLI::App* soundness =
      app.add_subcommand("soundness", "8-bit formulas, against a run of every pair");
  app.add_subcommand("reach", "64-bit C++ sources, through check");
  CLI11_PARSE(app, argc, argv);
  return (soundness->parsed() ? measure_soundness : measure_reach)(seed, count, threads);
}

}  // namespace
}  // namespace modcheck

int main(int argc, char** argv) {
  try {
    return modcheck::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 2;
  }
}
