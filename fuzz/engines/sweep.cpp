#include "fuzz/engines/sweep.h"

#include <numeric>

namespace modcheck {
namespace {

/// Pairs are numbered `b << width | a`, and dealt out in blocks of consecutive numbers.
struct Blocks {
  explicit Blocks(const Contract& contract)
      : bits(width(contract.type) * (contract.divisor ? 1 : 2)),
        size(uint64_t{1} << std::min(bits / 2, 16)),
        count(bits > 32 ? 0 : (uint64_t{1} << bits) / size) {}

  int bits;
  uint64_t size;
  uint64_t count;
};

}  // namespace

std::optional<uint64_t> sweep_size(const Contract& contract, Shard shard) {
  const Blocks blocks(contract);
  if (blocks.count == 0) return std::nullopt;
  return (blocks.count + shard.count - 1 - shard.index) / shard.count * blocks.size;
}

void run_sweep(const Contract& contract, Shard shard, Shard part, size_t batch_size,
               const BatchSink& sink) {
  // An odd multiplier permutes the blocks, so that a sweep that is cut short has seen all sizes.
  constexpr uint64_t kScatter = 40503;
  const Blocks blocks(contract);
  const uint64_t piece = std::min<uint64_t>(batch_size, blocks.size);
  Batch batch(contract.type);
  const uint64_t stride = uint64_t{shard.count} * part.count;
  for (uint64_t k = shard.index + uint64_t{shard.count} * part.index; k < blocks.count;
       k += stride) {
    const uint64_t first = k * kScatter % blocks.count * blocks.size;
    for (uint64_t start = first; start < first + blocks.size; start += piece) {
      // A piece is aligned to its own size, and no longer than one divisor's run of dividends.
      batch.resize(piece);
      with_storage(contract.type, [&]<class T>(T) {
        std::iota(batch.a.data<T>(), batch.a.data<T>() + piece, static_cast<T>(start));
        std::fill_n(batch.b.data<T>(), piece,
                    static_cast<T>(contract.divisor.value_or(start >> blocks.bits / 2)));
      });
      if (!sink(batch)) return;
    }
  }
}

}  // namespace modcheck
