#include "fuzz/engines/layouts.h"

#include <map>

#include "oracle/value.h"

namespace modcheck {

namespace {

/// Around each vector width, and twice and four times it for unrolled loops.
constexpr std::array<size_t, 30> kLengths{1,   2,   3,   4,   5,   7,   8,   9,   15,   16,
                                          17,  23,  31,  32,  33,  47,  63,  64,  65,   100,
                                          127, 128, 129, 255, 256, 257, 511, 513, 1023, 1025};
/// A framework may compile once for each length, so a slow target gets fewer.
constexpr std::array<size_t, 10> kFewLengths{1, 3, 8, 15, 16, 33, 63, 64, 129, 257};
constexpr size_t kTail = 3;
/// Past what a 16-bit index reaches.
constexpr size_t kPastShortIndex = 70'001;
/// Each may cost a compilation.
constexpr int kMostConstants = 12;

}  // namespace

bool Arranger::arrange(Batch& batch, const BatchSink& sink) {
  if (batch.size() == 0) return true;
  if (support_.launch) return launch(batch, sink);
  if (!thorough_) return sample(batch, sink) && sink(batch);
  Batch whole = batch;
  return sink(whole) && cover_lengths(batch, sink) && cover_divisors(batch, sink);
}

Layout Arranger::any_layout(size_t length) {
  Layout layout;
  // The last choice ends the arrays on a boundary, where a read past them shows.
  layout.offset =
      std::array<uint64_t, 3>{0, random_(), -length}[random_.below(3)] % (Layout::kMostOffset + 1);
  const uint64_t choice = random_.below(8);
  if (choice < 2 && support_.strides) layout.stride = 2 + static_cast<int>(choice);
  if (choice == 2 && support_.reversal) layout.stride = -1;
  return layout;
}

bool Arranger::call(const Batch& batch, size_t start, size_t length, Layout layout,
                    std::optional<Bits> divisor, const BatchSink& sink) {
  Batch& part = part_ ? *part_ : part_.emplace(batch.type());
  part.resize(length);
  part.layout = std::move(layout);
  for (size_t i = 0, from = start; i < length; ++i, from = from + 1 < batch.size() ? from + 1 : 0)
    part.set(i, {batch.a[from], divisor.value_or(batch.b[from])});
  return sink(part);
}

Layout Arranger::any_launch(size_t length) {
  Layout layout;
  for (const LaunchPlan::Variable& variable : support_.launch.value()) {
    if (!variable.sets_size && !variable.is_derived)
      layout.launch.emplace_back(variable.setting).bits = random_.pick(variable.choices);
  }
  if (length < support_.least_size)
    layout.element = random_.below(support_.least_size - length + 1);
  return layout;
}

/// A launch costs far more than a call, and a proof covers the sizes, so a kernel gets few.
bool Arranger::launch(const Batch& batch, const BatchSink& sink) {
  constexpr size_t kWithOneDivisor = 257;
  constexpr uint64_t kLargeLaunch = 1 << 16;
  const auto divisor_at = [&](size_t i) {
    return support_.needs_one_divisor ? std::optional(batch.b[i]) : std::nullopt;
  };
  const bool is_first = thorough_ && !std::exchange(was_long_, true);
  const size_t count = support_.least_size >= kLargeLaunch ? 0 : is_first ? kLengths.size() : 2;
  for (size_t i = 0; i < count; ++i) {
    const size_t length = is_first                ? kLengths[i]
                          : random_.below(2) == 0 ? random_.pick(kLengths)
                                                  : 1 + random_.below(3000);
    const size_t start = random_.below(batch.size());
    if (!call(batch, start, length, any_launch(length), divisor_at(start), sink)) return false;
  }
  if (!support_.needs_one_divisor) {
    const size_t length = is_first ? std::max(batch.size(), kPastShortIndex) : batch.size();
    return call(batch, 0, length, any_launch(length), std::nullopt, sink);
  }
  std::map<Bits, std::vector<Pair>> by_divisor;
  for (const Pair pair : batch.pairs()) by_divisor[pair.b].push_back(pair);
  const bool has_few_divisors = by_divisor.size() * 16 <= batch.size();
  for (const auto& [divisor, pairs] : by_divisor) {
    if (has_few_divisors &&
        !call(Batch(batch.type(), pairs), 0, pairs.size(), any_launch(pairs.size()), divisor, sink))
      return false;
  }
  for (size_t start = 0; start < batch.size() && !has_few_divisors; start += kWithOneDivisor) {
    if (!call(batch, start, kWithOneDivisor, any_launch(kWithOneDivisor), batch.b[start], sink))
      return false;
  }
  return true;
}

bool Arranger::cover_lengths(const Batch& batch, const BatchSink& sink) {
  const std::span<const size_t> lengths =
      support_.has_slow_calls ? std::span<const size_t>(kFewLengths) : kLengths;
  for (size_t start = 0, turn = 0; start < batch.size();
       start += lengths[turn++ % lengths.size()]) {
    const size_t length = lengths[turn % lengths.size()];
    if (!call(batch, start, length, any_layout(length), std::nullopt, sink)) return false;
  }

  if (!std::exchange(was_long_, true) && !call(batch, 0, kPastShortIndex, {}, std::nullopt, sink))
    return false;
  // Too short for any vector, so that each pair also meets the scalar tail.
  for (size_t start = 0; start < (support_.has_slow_calls ? batch.size() / 16 : batch.size());
       start += kTail) {
    if (!call(batch, start, kTail, {}, std::nullopt, sink)) return false;
  }
  return true;
}

bool Arranger::cover_divisors(const Batch& batch, const BatchSink& sink) {
  // Whole vectors and a tail, at one length for all.
  constexpr size_t kLength = 257;
  constexpr size_t kFewDividends = 8;
  std::vector<Bits> divisors;
  std::map<Bits, std::vector<Pair>> by_divisor;
  for (const Pair pair : batch.pairs()) {
    if (by_divisor[pair.b].empty()) divisors.push_back(pair.b);
    by_divisor[pair.b].push_back(pair);
  }
  for (const Bits divisor : divisors) {
    if (support_.has_slow_calls && by_divisor[divisor].size() < kFewDividends) continue;
    const Batch same(batch.type(), by_divisor[divisor]);
    const bool as_constant = support_.constant_divisor && magnitude(batch.type(), divisor) != 0 &&
                             constants_++ < kMostConstants;
    for (const DivisorForm form :
         {DivisorForm::Uniform, DivisorForm::Scalar, DivisorForm::Constant}) {
      if (form == DivisorForm::Scalar ? !support_.scalar_divisor
                                      : form == DivisorForm::Constant && !as_constant)
        continue;
      if (!call(same, 0, kLength, {.divisor = form}, divisor, sink)) return false;
    }
  }
  return true;
}

bool Arranger::sample(const Batch& batch, const BatchSink& sink) {
  for (int i = 0; i < (support_.has_slow_calls ? 1 : 8); ++i) {
    const size_t length = support_.has_slow_calls ? random_.pick(kFewLengths)
                          : random_.below(2) == 0 ? random_.pick(kLengths)
                                                  : 1 + random_.below(160);
    Layout layout = any_layout(length);
    std::optional<Bits> divisor;
    if (random_.below(2) == 0) {
      divisor = batch.b[random_.below(batch.size())];
      layout.divisor = support_.scalar_divisor && random_.below(2) == 0 ? DivisorForm::Scalar
                                                                        : DivisorForm::Uniform;
    }
    if (!call(batch, random_.below(batch.size()), length, layout, divisor, sink)) return false;
  }
  return true;
}

}  // namespace modcheck
