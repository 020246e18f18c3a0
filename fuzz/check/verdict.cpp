#include "fuzz/check/verdict.h"

#include <tuple>
#include <utility>

namespace modcheck {

void decide(const Evidence& evidence, Result& result) {
  using enum Verdict;
  std::tie(result.verdict, result.reason) = [&]() -> std::pair<Verdict, std::string> {
    if (!result.findings.empty()) return {Refuted, ""};
    if (!evidence.doubt.empty()) return {Inconclusive, evidence.doubt};
    if (evidence.is_proved) return {Proved, ""};
    if (evidence.is_exhausted) return {Exhausted, ""};
    if (evidence.ran_out_of_time) {
      result.cut_short = true;
      return {Inconclusive,
              "time ran out before Z3 had done its work, so it may have missed a fault: raise "
              "--time, or run it on a less busy machine"};
    }
    if (!evidence.is_tested) return {Inconclusive, evidence.shortfall};
    if (evidence.must_be_complete)
      return {Inconclusive, "--require complete is not met: " + evidence.shortfall};
    return {Tested, evidence.shortfall};
  }();
}

Evidence evidence_of(const Result& result) {
  return {.is_proved = result.verdict == Verdict::Proved,
          .is_exhausted = result.verdict == Verdict::Exhausted,
          .is_tested = result.verdict == Verdict::Tested,
          .shortfall = result.reason};
}

}  // namespace modcheck
