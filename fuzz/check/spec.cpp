#include "fuzz/check/spec.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {

constexpr double kPatientSeconds = 60;

std::string Request::stem() const {
  return file_stem(name.empty() ? std::filesystem::path(source.path).filename().string() : name);
}

SolverOptions solver_options(const CheckOptions& options, double backstop_seconds,
                             std::string_view label) {
  constexpr double kPatientEffort = 4;
  const double patience = options.seconds.value_or(0) / CheckOptions::kDefaultSeconds;
  const bool unbounded = !options.seconds && (options.require_complete || options.fuzz_runs);
  SolverOptions solver{.effort = std::max(patience, options.require_complete ? kPatientEffort : 1),
                       .deadline = after(unbounded ? kPatientSeconds : backstop_seconds)};
  if (!options.query_folder.empty()) solver.query_prefix = options.query_folder / file_stem(label);
  return solver;
}

SolverOptions proof_options(const CheckOptions& options, double usual_effort,
                            std::string_view label) {
  // The work grows with a longer --time, and the backstop keeps its distance. It does not shrink
  // with a shorter one, which only brings the backstop near.
  const double seconds = options.seconds.value_or(CheckOptions::kDefaultSeconds);
  const double slack =
      seconds < CheckOptions::kDefaultSeconds ? 3 : kPatientSeconds / CheckOptions::kDefaultSeconds;
  SolverOptions solver = solver_options(options, slack * seconds, label);
  constexpr double kGateFactor = 2;
  if (!options.require_complete)
    solver.total_effort = usual_effort * solver.effort * (options.fuzz_runs ? kGateFactor : 1);
  return solver;
}

double parse_duration(std::string_view text) {
  const std::string clean = lower_case(trim(text));
  const std::string_view view = clean;
  double amount = 0;
  const auto [end, error] = std::from_chars(view.begin(), view.end(), amount);
  const std::map<std::string_view, double> units{{"", 1},     {"ms", 1e-3}, {"s", 1},    {"m", 60},
                                                 {"min", 60}, {"h", 3600},  {"d", 86400}};
  const auto unit = units.find(trim({end, view.end()}));
  if (error != std::errc{} || unit == units.end() || !std::isfinite(amount) || amount <= 0) {
    throw InputError(fmt::format("'{}' is not a length of time: write 500ms, 5s, 10m or 8h", text));
  }
  return amount * unit->second;
}

std::string file_stem(std::string_view text) {
  constexpr size_t kLongest = 60;
  std::string stem;
  for (const char c : text.substr(text.size() - std::min(text.size(), kLongest))) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  if (stem.ends_with('-')) stem.pop_back();
  return stem.empty() ? "target" : stem;
}

}  // namespace modcheck
