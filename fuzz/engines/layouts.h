#pragma once

#include "fuzz/engines/edges.h"
#include "fuzz/inputs/random.h"

namespace modcheck {

/// Turns an engine's batches into the calls of an array target. Most pairs go in one long call, and
/// some go again at other lengths, alignments and strides, and with one divisor for all.
class Arranger {
 public:
  /// A `thorough` one covers every layout for each batch. Another draws a few.
  Arranger(LayoutSupport support, bool thorough, uint64_t seed)
      : support_(std::move(support)), thorough_(thorough), random_(seed) {}

  /// False once the sink has said so.
  bool arrange(Batch& batch, const BatchSink& sink);

 private:
  Layout any_layout(size_t length);
  bool call(const Batch& batch, size_t start, size_t length, Layout layout,
            std::optional<Bits> divisor, const BatchSink& sink);
  Layout any_launch(size_t length);
  bool launch(const Batch& batch, const BatchSink& sink);
  bool cover_lengths(const Batch& batch, const BatchSink& sink);
  bool cover_divisors(const Batch& batch, const BatchSink& sink);
  bool sample(const Batch& batch, const BatchSink& sink);

  LayoutSupport support_;
  bool thorough_;
  Random random_;
  std::optional<Batch> part_;
  int constants_ = 0;
  bool was_long_ = false;
};

/// Draws layouts that depend on the batch alone, so that a libFuzzer input always gives the same
/// calls.
inline bool arrange_for_replay(const LayoutSupport& support, Batch& batch, const BatchSink& sink) {
  const Pair last = batch[batch.size() - 1];
  return Arranger(support, false, batch.a[0] ^ last.a ^ last.b << 1).arrange(batch, sink);
}

}  // namespace modcheck
