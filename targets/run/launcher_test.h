#pragma once

#include <gmock/gmock.h>

#include <random>
#include <span>

#include "targets/run/backend.h"
#include "targets/run/wrapper_runner.h"

namespace modcheck {

/// Fills a launcher's array with seeded numbers that are not zero, and gives a copy.
inline std::vector<uint32_t> fill_array(Launcher& launcher, uint32_t parameter, size_t count) {
  std::mt19937 random(parameter + count);
  std::vector<uint32_t> values(count);
  for (uint32_t& value : values) value = random() >> random() % 32 | 1;
  std::ranges::copy(std::as_bytes(std::span(values)), launcher.array(parameter, 4 * count));
  return values;
}

inline std::vector<uint32_t> read_array(Launcher& launcher, uint32_t parameter, size_t count) {
  const auto* values = reinterpret_cast<const uint32_t*>(launcher.array(parameter, 4 * count));
  return {values, values + count};
}

/// For a wrapper around `a % b` at u32, with a batch that takes two launches and ends within a
/// block.
inline void expect_remainders(const Program& program) {
  const std::unique_ptr<Runner> runner = open_wrapper(program, {.type = Type::U32});
  std::mt19937 random(1);
  std::vector<Pair> pairs(runner->batch_size() + 77);
  for (Pair& pair : pairs) pair = {random(), random() % 1000 + 1};
  Results results(Type::U32);
  results.values.resize(pairs.size());
  int calls = 0;
  runner->run(Batch(Type::U32, pairs), results, {.meanwhile = [&] { ++calls; }});
  EXPECT_EQ(calls, 1);
  for (size_t i = 0; i < pairs.size(); ++i)
    ASSERT_EQ(results.values[i], pairs[i].a % pairs[i].b) << i;
}

}  // namespace modcheck
