#include "fuzz/check/result.h"

#include "oracle/errors.h"

namespace modcheck {

std::string assignments(const std::vector<NamedValue>& values) {
  std::string text;
  for (const auto& [name, value] : values)
    text.append(text.empty() ? "" : ", ").append(name).append(" = ").append(value);
  return text;
}

void Result::add_use(const EngineUse& use) {
  const auto earlier = std::ranges::find(engines, use.engine, &EngineUse::engine);
  EngineUse& total =
      earlier == engines.end() ? engines.emplace_back(EngineUse{use.engine}) : *earlier;
  total.pairs += use.pairs;
  total.seconds += use.seconds;
}

void Result::mark_interrupted(const std::string& why) {
  if (verdict == Verdict::Error || verdict == Verdict::Unsupported) return;
  interrupted = true;
  reason = why;
  swept = false;
  if (verdict != Verdict::Refuted) verdict = Verdict::Inconclusive;
}

ExitCode exit_code(const std::vector<Result>& results) {
  const auto count = [&](Verdict verdict) {
    return std::ranges::count(results, verdict, &Result::verdict);
  };
  if (count(Verdict::Error) > 0) return kBadInput;
  if (count(Verdict::Refuted) > 0) return kRefuted;
  const bool nothing_ran = count(Verdict::Unsupported) == std::ssize(results);
  return count(Verdict::Inconclusive) > 0 || nothing_ran ? kInconclusive : kPassed;
}

void attempt(Result& result, bool may_lack_type, const std::function<void()>& work) {
  const auto fail = [&](Verdict verdict, const std::exception& error) {
    result.verdict = verdict;
    result.reason = error.what();
  };
  try {
    work();
  } catch (const UnsupportedType& error) {
    fail(may_lack_type ? Verdict::Unsupported : Verdict::Error, error);
  } catch (const InputError& error) {
    fail(Verdict::Error, error);
  } catch (const std::exception& error) {
    fail(Verdict::Inconclusive, error);
  }
}

}  // namespace modcheck
