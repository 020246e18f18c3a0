// What the benchmarks share. Each prints its own rows.
#pragma once

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "oracle/deadline.h"
#include "oracle/files.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

void bench_oracle(uint64_t seed);
void bench_sweep(uint64_t seed);
void bench_fuzz(uint64_t seed);
void bench_faults(uint64_t seed);
void bench_proofs(uint64_t seed);
void bench_devices(uint64_t seed);
void bench_commands(uint64_t seed);

using Words = std::vector<std::string>;

/// A file under `tools/benchmarks/peers`.
std::string peer(std::string_view name);
/// The output of a program that must succeed.
std::string output_of(const Words& command);
/// The first result of a `modcheck` command.
nlohmann::json result_of(Words words);

template <class Work>
double seconds_of(Work work) {
  const Clock::time_point start = Clock::now();
  work();
  return seconds_since(start);
}

/// The shortest of several runs.
template <class Work>
double best_seconds(int runs, Work work) {
  double best = seconds_of(work);
  for (int i = 1; i < runs; ++i) best = std::min(best, seconds_of(work));
  return best;
}

/// The ratio is above 1 where modcheck is better.
void print_row(std::string_view what, std::string_view ours, std::string_view theirs, double ratio);

inline std::string in_millions(double rate) {
  return fmt::format(rate < 1e7 ? fmt::runtime("{:.1f} M/s") : fmt::runtime("{:.0f} M/s"),
                     rate / 1e6);
}
inline std::string in_seconds(double seconds) { return fmt::format("{:.2f} s", seconds); }

}  // namespace modcheck
