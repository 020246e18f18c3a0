#pragma once

#include <vector>

#include "fuzz/inputs/generator.h"
#include "fuzz/inputs/random.h"

namespace modcheck {

/// One libFuzzer input: a few literal pairs, which compare tracing can steer, and a recipe that
/// grows them into a batch.
///
/// Format 1, little-endian: "MCF", the version, the strategy, log2 of the count, the echoes, a
/// zero, an 8-byte seed, and then 16 bytes for each literal pair.
struct FuzzInput {
  static constexpr uint8_t kVersion = 1;
  static constexpr size_t kHeaderSize = 16;
  static constexpr size_t kMaxLiterals = 4;
  static constexpr size_t kMaxSize = kHeaderSize + kMaxLiterals * sizeof(Pair);

  /// Empty unless the bytes are an input of this version.
  static std::optional<FuzzInput> decode(std::span<const uint8_t> bytes);
  /// `out` has room for kMaxSize bytes. Returns the size.
  size_t encode(uint8_t* out) const;

  Recipe recipe;
  std::vector<Pair> literals;
};

/// The custom mutator.
class Mutator {
 public:
  /// libFuzzer's own mutations, which bring in the operands of traced comparisons.
  using MutateBytes = size_t(uint8_t* data, size_t size, size_t max_size);

  /// Each input that it makes expands to `batch_size` pairs, a power of two, and a few literals.
  Mutator(Type type, std::vector<Bits> dictionary, size_t batch_size, MutateBytes* mutate_bytes);

  /// Has the signature and the meaning of LLVMFuzzerCustomMutator.
  size_t mutate(uint8_t* data, size_t size, size_t max_size, unsigned seed) const;

 private:
  Bits interesting_value(Random& random) const;
  void mutate_literal(Pair& pair, Random& random) const;

  Type type_;
  std::vector<Bits> boundaries_;
  std::vector<Bits> dictionary_;
  size_t batch_size_;
  MutateBytes* mutate_bytes_;
};

}  // namespace modcheck
