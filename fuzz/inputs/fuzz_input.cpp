#include "fuzz/inputs/fuzz_input.h"

#include <bit>
#include <cstring>

#include "fuzz/inputs/operands.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

static_assert(std::endian::native == std::endian::little);

struct Header {
  std::array<char, 3> magic{'M', 'C', 'F'};
  uint8_t version = FuzzInput::kVersion;
  uint8_t strategy = 0;
  uint8_t log2_count = 0;
  uint8_t echoes = 0;
  uint8_t reserved = 0;
  uint64_t seed = 0;
};
static_assert(sizeof(Header) == FuzzInput::kHeaderSize);

constexpr int kMaxLog2Count = 17;

}  // namespace

std::optional<FuzzInput> FuzzInput::decode(std::span<const uint8_t> bytes) {
  if (bytes.size() <= kHeaderSize || bytes.size() > kMaxSize || bytes.size() % sizeof(Pair) != 0) {
    return std::nullopt;
  }
  Header header;
  std::memcpy(&header, bytes.data(), kHeaderSize);
  if (header.magic != Header{}.magic || header.version != kVersion || header.reserved != 0 ||
      header.strategy >= kStrategyCount || header.log2_count > kMaxLog2Count ||
      header.echoes > std::min<int>(kMostEchoes, header.log2_count)) {
    return std::nullopt;
  }
  FuzzInput input{{static_cast<Strategy>(header.strategy), header.seed,
                   size_t{1} << header.log2_count, header.echoes}};
  input.literals.resize((bytes.size() - kHeaderSize) / sizeof(Pair));
  std::memcpy(input.literals.data(), &bytes[kHeaderSize], bytes.size() - kHeaderSize);
  return input;
}

size_t FuzzInput::encode(uint8_t* out) const {
  const Header header{.strategy = static_cast<uint8_t>(recipe.strategy),
                      .log2_count = static_cast<uint8_t>(std::countr_zero(recipe.count)),
                      .echoes = recipe.echoes,
                      .seed = recipe.seed};
  std::memcpy(out, &header, kHeaderSize);
  std::memcpy(out + kHeaderSize, literals.data(), literals.size() * sizeof(Pair));
  return kHeaderSize + literals.size() * sizeof(Pair);
}

Mutator::Mutator(Type type, std::vector<Bits> dictionary, size_t batch_size,
                 MutateBytes* mutate_bytes)
    : type_(type),
      boundaries_(boundary_values(type)),
      dictionary_(std::move(dictionary)),
      batch_size_(batch_size),
      mutate_bytes_(mutate_bytes) {}

Bits Mutator::interesting_value(Random& random) const {
  return random.pick(dictionary_.empty() || random.below(2) == 0 ? boundaries_ : dictionary_);
}

void Mutator::mutate_literal(Pair& pair, Random& random) const {
  Bits& operand = random.below(2) == 0 ? pair.a : pair.b;
  switch (random.below(8)) {
    case 0: operand = interesting_value(random); break;
    case 1: operand ^= Bits{1} << random.below(width(type_)); break;
    case 2: operand = negated(type_, operand); break;
    case 3: {
      Batch drawn(type_);
      generate({static_cast<Strategy>(random.below(kStrategyCount)), random(), 1}, std::array{pair},
               std::nullopt, drawn);
      pair = drawn[1];
      break;
    }
    default: {
      // Sign-extended, as a narrow operand is when code compares it.
      if (is_signed(type_)) operand = to_signed(type_, operand);
      mutate_bytes_(reinterpret_cast<uint8_t*>(&operand), std::max<size_t>(byte_size(type_), 4),
                    std::max<size_t>(byte_size(type_), 4));
    }
  }
  operand &= all_ones(type_);
}

size_t Mutator::mutate(uint8_t* data, size_t size, size_t max_size, unsigned seed) const {
  Random random(seed);
  FuzzInput input = FuzzInput::decode({data, size}).value_or(FuzzInput{});
  std::vector<Pair>& literals = input.literals;
  if (literals.empty() || random.below(16) == 0) {
    literals = {{interesting_value(random), interesting_value(random)}};
  }
  // Variants of one pair ride together, so that an input tries several steps at once.
  const Pair parent = random.pick(literals);
  if (random.below(2) == 0) literals.assign(FuzzInput::kMaxLiterals, parent);
  for (Pair& pair : literals) mutate_literal(pair, random);
  input.recipe = {static_cast<Strategy>(random.below(kStrategyCount)), random(), batch_size_,
                  kMostEchoes};
  if (max_size < FuzzInput::kHeaderSize + sizeof(Pair)) return 0;
  literals.resize(std::min(literals.size(), (max_size - FuzzInput::kHeaderSize) / sizeof(Pair)));
  return input.encode(data);
}

}  // namespace modcheck
