#include "fuzz/inputs/generator.h"

#include <bit>

#include "fuzz/inputs/random.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

/// Draws operands of one type. Each draw cuts its choices out of one or two random words.
template <Type kType>
class Operands {
 public:
  explicit Operands(uint64_t seed) : random_(seed) {}

  Bits uniform() { return random_(); }
  size_t index(size_t count) { return random_.below(count); }

  Bits near(Bits value) {
    const uint64_t r = random_();
    const Bits step = ((r >> 8 & 63) >> (r >> 16 & 7));
    const Bits moved = (r & 1) != 0 ? value + step : value - step;
    return (r & 14) == 0 ? negated(kType, moved) : moved;
  }

  Bits power_of_two() {
    const uint64_t r = random_();
    const Bits power = kIsFloat ? (r >> 16) % (infinity_field() + 1) << fraction_bits()
                                : Bits{1} << (r >> 16) % kWidth;
    return with_sign(power + (r >> 8 & 3) - (r >> 10 & 3), r);
  }

  Bits any_size() {
    const uint64_t r = random_();
    if constexpr (kIsFloat) {
      // A short significand at an everyday exponent, or else a short decimal.
      if ((r & 6) == 0) {
        constexpr std::array kScales{1.0, 10.0, 100.0, 1000.0};
        return with_sign(
            from_double(kType, static_cast<double>(r >> 32 & 1023) / kScales[r >> 8 & 3]), r);
      }
      constexpr int kSpread = std::min(max_exponent(kType), 2 * precision(kType));
      const Bits field =
          max_exponent(kType) - kSpread / 2 + (r >> 16 & 0xFFFF) % (kSpread + kSpread / 2);
      const int unused = (r & 8) != 0 ? 0 : static_cast<int>((r >> 32) % precision(kType));
      return with_sign(
          field << fraction_bits() | random_() % smallest_normal(kType) >> unused << unused, r);
    } else {
      return with_sign(random_() >> (64 - kWidth) >> (r >> 8) % kWidth, r);
    }
  }

  Bits mixed() {
    const uint64_t choice = random_() & 3;
    return choice == 0 ? uniform() : choice == 1 ? power_of_two() : any_size();
  }

  /// A dividend on or beside a multiple of `b`.
  Bits multiple_of(Bits b) {
    const uint64_t r = random_();
    const Bits size = magnitude(kType, b & all_ones(kType));
    if constexpr (kIsFloat) {
      const auto q = static_cast<double>(random_() >> (63 - (r >> 16) % (precision(kType) + 3)));
      return with_sign(from_double(kType, q * to_double(kType, size)) + (r >> 8 & 1) - (r >> 9 & 1),
                       r);
    } else {
      constexpr Bits kLargest = is_signed(kType) ? sign_bit(kType) : all_ones(kType);
      const Bits most = kLargest / std::max<Bits>(size, 1);
      const Bits q = (r & 6) == 0 ? most - (r >> 24 & 1)
                                  : random_.below(most) >> (r >> 16) % kWidth * (r >> 3 & 1);
      const Bits half = (r & 0x70) == 0 ? size / 2 : 0;
      return with_sign(q * size + half + (r >> 8 & 1) - (r >> 9 & 1), r);
    }
  }

 private:
  static constexpr bool kIsFloat = is_float(kType);
  static constexpr int kWidth = width(kType);
  static constexpr int fraction_bits() { return kIsFloat ? precision(kType) - 1 : 0; }
  static constexpr Bits infinity_field() { return kIsFloat ? 2 * max_exponent(kType) + 1 : 0; }

  /// Unsigned types get negated values too: they are the ones near the top.
  static Bits with_sign(Bits value, uint64_t r) {
    return (r & 1) != 0 ? negated(kType, value) : value;
  }

  Random random_;
};

template <Type kType, class T>
void fill(const Recipe& recipe, std::span<const Pair> literals, std::optional<Bits> divisor, T* a,
          T* b) {
  Operands<kType> draw(recipe.seed);
  const auto literal = [&] { return literals[draw.index(literals.size())]; };
  const auto each = [&](auto make) {
    for (size_t i = 0; i < recipe.count >> recipe.echoes; ++i) {
      const Pair pair = make();
      a[i] = static_cast<T>(pair.a);
      b[i] = static_cast<T>(pair.b);
    }
  };
  const auto multiple = [&](Bits of) { return Pair{draw.multiple_of(divisor.value_or(of)), of}; };
  switch (recipe.strategy) {
    case Strategy::Neighbours:
      return each([&] {
        const Pair centre = literal();
        return Pair{draw.near(centre.a), draw.near(centre.b)};
      });
    case Strategy::MultiplesOfLiteral: return each([&] { return multiple(literal().b); });
    case Strategy::Multiples: return each([&] { return multiple(draw.any_size()); });
    case Strategy::PowersOfTwo:
      return each([&] { return Pair{draw.power_of_two(), draw.power_of_two()}; });
    case Strategy::Magnitudes: return each([&] { return Pair{draw.any_size(), draw.any_size()}; });
    case Strategy::Uniform: return each([&] { return Pair{draw.uniform(), draw.uniform()}; });
    case Strategy::LiteralDividend: return each([&] { return Pair{literal().a, draw.mixed()}; });
    case Strategy::LiteralDivisor: return each([&] { return Pair{draw.mixed(), literal().b}; });
  }
}

/// Writes the values again, with a step added and perhaps negated, in a loop that vectorises.
template <Type kType, class T>
void vary(const T* __restrict from, T* __restrict to, size_t count, T step, bool negates) {
  const T flip = !negates ? 0 : is_float(kType) ? sign_bit(kType) : all_ones(kType);
  const T carry = negates && !is_float(kType) ? 1 : 0;
  for (size_t i = 0; i < count; ++i) to[i] = (static_cast<T>(from[i] + step) ^ flip) + carry;
}

template <Type kType, class T>
void echo(const Recipe& recipe, T* a, T* b) {
  const size_t drawn = recipe.count >> recipe.echoes;
  // Where the operands were drawn together, another pair's divisor would undo the work.
  const bool are_tied = recipe.strategy <= Strategy::Multiples;
  for (size_t k = 1; k < size_t{1} << recipe.echoes; ++k) {
    const size_t round = k / 4;
    const size_t turn = are_tied ? 0 : round % drawn;
    vary<kType>(a, a + k * drawn, drawn,
                static_cast<T>(are_tied ? std::array{0, 1, -1, 2}[round] : 0), (k & 1) != 0);
    vary<kType>(b + turn, b + k * drawn, drawn - turn, T{0}, (k & 2) != 0);
    vary<kType>(b, b + (k + 1) * drawn - turn, turn, T{0}, (k & 2) != 0);
  }
}

template <Type kType>
void generate_at(const Recipe& recipe, std::span<const Pair> literals, std::optional<Bits> divisor,
                 Batch& batch) {
  using T = Storage<kType>;
  T* a = batch.a.data<T>() + literals.size();
  T* b = batch.b.data<T>() + literals.size();
  fill<kType>(recipe, literals, divisor, a, b);
  echo<kType>(recipe, a, b);
  if (divisor) std::fill_n(batch.b.data<T>(), batch.size(), static_cast<T>(*divisor));
}

template <size_t... kTypes>
constexpr auto generators(std::index_sequence<kTypes...> /*types*/) {
  return std::array{&generate_at<static_cast<Type>(kTypes)>...};
}

}  // namespace

void generate(const Recipe& recipe, std::span<const Pair> literals, std::optional<Bits> divisor,
              Batch& batch) {
  batch.resize(literals.size() + recipe.count);
  for (size_t i = 0; i < literals.size(); ++i) batch.set(i, literals[i]);
  constexpr auto kGenerators = generators(std::make_index_sequence<all_of<Type>().size()>());
  kGenerators[static_cast<size_t>(batch.type())](recipe, literals, divisor, batch);
}

}  // namespace modcheck
