// The float operations on vectors of doubles. Included once for each instruction set, so it has
// no guard.

#include <hwy/highway.h>

#include <cmath>

#include "oracle/batch.h"
#include "oracle/operation.h"

HWY_BEFORE_NAMESPACE();
namespace modcheck::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using DoubleTag = hn::ScalableTag<double>;
using WordTag = hn::RebindToSigned<DoubleTag>;
using FloatTag = hn::Rebind<float, DoubleTag>;
using Doubles = hn::Vec<DoubleTag>;
using Words = hn::Vec<WordTag>;

HWY_INLINE Doubles splat(double value) { return hn::Set(DoubleTag(), value); }
HWY_INLINE Words splat_word(int64_t value) { return hn::Set(WordTag(), value); }

HWY_INLINE Doubles two_to_the(Words exponent) {
  return hn::BitCast(DoubleTag(), hn::ShiftLeft<52>(exponent + splat_word(1023)));
}

/// The e of x = m * 2^e, for a whole m below 2^53 and x >= 0.
HWY_INLINE Words unit_exponent(Doubles x) {
  const Words field = hn::ShiftRight<52>(hn::BitCast(WordTag(), x));
  return hn::Max(field, splat_word(1)) - splat_word(1075);
}

/// x * 2^exponent, in two steps because the power alone may be out of range.
HWY_INLINE Doubles scaled(Doubles x, Words exponent) {
  const Words half = hn::ShiftRight<1>(exponent);
  return x * two_to_the(half) * two_to_the(exponent - half);
}

/// Exact arithmetic modulo a number of up to 53 bits, on residues centred around zero.
struct Modulus {
  Doubles m;
  Doubles reciprocal;

  HWY_INLINE Doubles reduce(Doubles x) const {
    return hn::NegMulAdd(hn::Round(x * reciprocal), m, x);
  }
  HWY_INLINE Doubles multiply(Doubles x, Doubles y) const {
    const Doubles high = x * y;
    return reduce(reduce(reduce(high)) + hn::MulSub(x, y, high));
  }
};

/// Each step of a long chain is taken for a whole block, so that the vectors' latencies overlap.
constexpr size_t kBlock = Column::kPadding;
using Block = std::array<double, kBlock>;

HWY_INLINE Doubles at(const Block& block, size_t i) { return hn::LoadU(DoubleTag(), &block[i]); }
HWY_INLINE void put(Block& block, size_t i, Doubles values) {
  hn::StoreU(values, DoubleTag(), &block[i]);
}

#define MODCHECK_EACH_VECTOR(i) for (size_t i = 0; (i) < kBlock; (i) += hn::Lanes(DoubleTag()))

/// A quotient up to this, from a rounded reciprocal, is off by less than one.
constexpr int kStepBits = 50;

/// For doubles x >= y > 0 at any distance: x's significand times 2^gap, modulo y's. Replaces x by a
/// residue that may be negative.
HWY_INLINE void reduce_by_squaring(Block& x, const Block& y) {
  constexpr int kSquarings = 6;  // Leaves a first power below 2^35.
  Block m;
  Block reciprocal;
  Block gap;
  Block power;
  MODCHECK_EACH_VECTOR (i) {
    const Words y_exponent = unit_exponent(at(y, i));
    const Words distance = unit_exponent(at(x, i)) - y_exponent;
    put(m, i, scaled(at(y, i), hn::Neg(y_exponent)));
    put(reciprocal, i, splat(1) / at(m, i));
    put(gap, i, hn::BitCast(DoubleTag(), distance));
    put(power, i,
        Modulus{at(m, i), at(reciprocal, i)}.reduce(
            two_to_the(hn::ShiftRight<kSquarings>(distance))));
  }
  for (int bit = kSquarings - 1; bit >= 0; --bit) {
    MODCHECK_EACH_VECTOR (i) {
      const Modulus modulus{at(m, i), at(reciprocal, i)};
      const Words doubling =
          hn::ShiftRightSame(hn::BitCast(WordTag(), at(gap, i)), bit) & splat_word(1);
      put(power, i,
          modulus.reduce(modulus.multiply(at(power, i), at(power, i)) * two_to_the(doubling)));
    }
  }
  MODCHECK_EACH_VECTOR (i) {
    const Modulus modulus{at(m, i), at(reciprocal, i)};
    const Doubles significand =
        modulus.reduce(modulus.reduce(scaled(at(x, i), hn::Neg(unit_exponent(at(x, i))))));
    put(x, i, scaled(modulus.multiply(significand, at(power, i)), unit_exponent(at(y, i))));
  }
}

/// The same for narrower floats, whose whole range is a few steps of long division.
template <Type kType>
HWY_INLINE void reduce_by_steps(Block& x, const Block& y) {
  constexpr int kLongestGap = 2 * max_exponent(kType) + precision(kType);
  Block reciprocal;
  MODCHECK_EACH_VECTOR (i) put(reciprocal, i, splat(1) / at(y, i));
  for (int step = kLongestGap / kStepBits; step >= 0; --step) {
    const Doubles up = two_to_the(splat_word(step * kStepBits));
    const Doubles down = two_to_the(splat_word(-step * kStepBits));
    MODCHECK_EACH_VECTOR (i)
      put(x, i, Modulus{at(y, i) * up, at(reciprocal, i) * down}.reduce(at(x, i)));
  }
}

template <Type kType>
HWY_INLINE void block_fmod(const Block& a, const Block& b, Block& out) {
  const auto is_valid = [&](size_t i) HWY_ATTR {
    return hn::And(hn::Abs(at(a, i)) < splat(INFINITY), splat(0) < hn::Abs(at(b, i)));
  };
  const auto reduces = [&](size_t i) HWY_ATTR {
    return hn::And(is_valid(i), hn::Abs(at(a, i)) >= hn::Abs(at(b, i)));
  };
  Block y;
  auto is_distant = splat(0) < splat(0);
  MODCHECK_EACH_VECTOR (i) {
    put(out, i, hn::IfThenElse(reduces(i), hn::Abs(at(a, i)), splat(1)));
    put(y, i, hn::IfThenElse(reduces(i), hn::Abs(at(b, i)), splat(1)));
    is_distant = hn::Or(is_distant, at(out, i) >= at(y, i) * splat(0x1p52));
  }
  if (hn::AllFalse(DoubleTag(), is_distant)) {
    // The rounded quotient is the true one or one more, and either remainder is representable.
    MODCHECK_EACH_VECTOR (i)
      put(out, i, hn::NegMulAdd(hn::Floor(at(out, i) / at(y, i)), at(y, i), at(out, i)));
  } else if constexpr (kType == Type::F64) {
    reduce_by_squaring(out, y);
  } else {
    reduce_by_steps<kType>(out, y);
  }
  MODCHECK_EACH_VECTOR (i) {
    const Doubles r = hn::IfThenElse(at(out, i) < splat(0), at(out, i) + at(y, i), at(out, i));
    put(out, i,
        hn::IfThenElse(is_valid(i), hn::CopySign(hn::IfThenElse(reduces(i), r, at(a, i)), at(a, i)),
                       splat(NAN)));
  }
}

/// `r` is fmod(a, b).
template <Operation kOp>
HWY_INLINE Doubles float_result(Doubles a, Doubles b, Doubles r) {
  const Doubles zero = splat(0);

  if constexpr (kOp == Operation::TruncMod) return r;
  const auto other_side = hn::AndNot(r == zero, hn::Xor(r < zero, b < zero));
  if constexpr (kOp == Operation::FloorMod) {
    return hn::IfThenElse(r == zero, hn::CopySign(zero, b), hn::IfThenElse(other_side, r + b, r));
  }
  const Doubles multiple = hn::IfThenElse(b == zero, a, a - r);
  const Doubles q = multiple / b - hn::IfThenElseZero(other_side, splat(1));
  const Doubles whole = hn::Floor(q);
  const Doubles nearest = hn::IfThenElse(q - whole > splat(0.5), whole + splat(1), whole);
  return hn::IfThenElse(q == zero, hn::CopySign(zero, a ^ b), nearest);
}

template <Type kType>
using Half = std::conditional_t<kType == Type::F16, hwy::float16_t, hwy::bfloat16_t>;

template <Type kType>
HWY_INLINE Doubles load_doubles(const Column& column, size_t i) {
  if constexpr (kType == Type::F64) {
    return hn::LoadU(DoubleTag(), column.data<double>() + i);
  } else if constexpr (kType == Type::F32) {
    return hn::PromoteTo(DoubleTag(), hn::LoadU(FloatTag(), column.data<float>() + i));
  } else {
    const hn::Rebind<Half<kType>, DoubleTag> stored;
    const auto halves = hn::LoadU(stored, column.data<Half<kType>>() + i);
    return hn::PromoteTo(DoubleTag(), hn::PromoteTo(FloatTag(), halves));
  }
}

template <Type kType>
HWY_INLINE void store_doubles(Doubles values, Column& column, size_t i) {
  if constexpr (kType == Type::F64) {
    hn::StoreU(values, DoubleTag(), column.data<double>() + i);
  } else if constexpr (kType == Type::F32) {
    hn::StoreU(hn::DemoteTo(FloatTag(), values), FloatTag(), column.data<float>() + i);
  } else {
    // Adding and removing 2^52 units in the last place rounds once; both demotions are then exact.
    const Doubles size = hn::Abs(values);
    const Words exponent =
        hn::Min(hn::Max(unit_exponent(size) + splat_word(52), splat_word(1 - max_exponent(kType))),
                splat_word(max_exponent(kType)));
    const Doubles bias = two_to_the(exponent + splat_word(53 - precision(kType)));
    const auto floats = hn::DemoteTo(FloatTag(), hn::CopySign(size + bias - bias, values));
    const hn::Rebind<Half<kType>, DoubleTag> stored;
    hn::StoreU(hn::DemoteTo(stored, floats), stored, column.data<Half<kType>>() + i);
  }
}

template <Operation kOp, Type kType>
void divide_floats(const Batch& batch, Column& out) {
  if constexpr (exists_at(kOp, kType)) {
    Block a;
    Block b;
    Block r;
    for (size_t start = 0, size = batch.size(); start < size; start += kBlock) {
      MODCHECK_EACH_VECTOR (i) {
        put(a, i, load_doubles<kType>(batch.a, start + i));
        put(b, i, load_doubles<kType>(batch.b, start + i));
      }
      block_fmod<kType>(a, b, r);
      MODCHECK_EACH_VECTOR (i)
        store_doubles<kType>(float_result<kOp>(at(a, i), at(b, i), at(r, i)), out, start + i);
    }
  }
}

}  // namespace modcheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
