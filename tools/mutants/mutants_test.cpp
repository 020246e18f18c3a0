#include <gmock/gmock.h>

#include "fuzz/check/check.h"
#include "tools/mutants/formula_mutants.h"
#include "tools/mutants/originals.h"

namespace modcheck {

namespace {

TEST(Mutants, GetTheVerdictThatEveryPairGives) {
  const SoundnessCount total = check_formula_mutants(0, 600, 1);
  EXPECT_THAT(total.wrong, testing::IsEmpty());

  EXPECT_GT(total.proved, 50);
  EXPECT_GT(total.refuted, 200);
}

TEST(Mutants, StartFromProvedOriginals) {
  ScratchFolder scratch;
  for (const Original& original : originals({Type::I64, Type::U64})) {
    EXPECT_EQ(check({spec_of(original, scratch)}, {.require_complete = true}).front().verdict,
              Verdict::Proved)
        << original.body;
  }
}

// A sweep runs the formula's source natively, and shares nothing with the lifter.
TEST(Mutants, AreLiftedAsTheyRun) {
  const std::vector<Original> correct = originals({Type::I8, Type::U8});
  Random random(1);
  ScratchFolder scratch;
  for (int i = 0; i < 25; ++i) {
    const Original mutant = mutate_tokens(random.pick(correct), random);
    Request spec = spec_of(mutant, scratch);
    const Result native = check({spec}, {.engines = {Engine::Sweep}}).front();
    spec.device = "none";
    const Result lifted = check({spec}, {.engines = {Engine::Sweep}}).front();
    const auto tally = [](const Result& result) {
      std::vector<std::pair<std::string, uint64_t>> causes;
      causes.reserve(result.findings.size());
      for (const Finding& finding : result.findings)
        causes.emplace_back(finding.cause, finding.count);
      return std::pair(result.verdict, causes);
    };
    EXPECT_EQ(tally(native), tally(lifted)) << mutant.body;
  }
}

}  // namespace

}  // namespace modcheck
