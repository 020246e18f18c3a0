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

/// Exact arithmetic modulo a whole number below 2^53, on residues centred around zero.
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

/// fmod of finite x >= y > 0 at any distance: x's significand times 2^gap, modulo y's.
template <Type kType>
HWY_INLINE Doubles distant_fmod(Doubles x, Doubles y) {
  constexpr int kSquarings = kType == Type::F64 ? 6 : 3;  // Leaves a first power below 2^35.
  const Words x_exponent = unit_exponent(x);
  const Words y_exponent = unit_exponent(y);
  const Words gap = x_exponent - y_exponent;
  const Doubles m = scaled(y, hn::Neg(y_exponent));
  const Modulus modulus{m, splat(1) / m};
  Doubles power = modulus.reduce(two_to_the(hn::ShiftRight<kSquarings>(gap)));
  for (int bit = kSquarings - 1; bit >= 0; --bit) {
    power = modulus.multiply(power, power);
    const Words doubling = hn::ShiftRightSame(gap, bit) & splat_word(1);
    power = modulus.reduce(power * two_to_the(doubling));
  }
  const Doubles significand = modulus.reduce(modulus.reduce(scaled(x, hn::Neg(x_exponent))));
  const Doubles r = modulus.multiply(significand, power);
  return scaled(hn::IfThenElse(r < splat(0), r + m, r), y_exponent);
}

template <Type kType>
HWY_INLINE Doubles vector_fmod(Doubles a, Doubles b) {
  const Doubles x = hn::Abs(a);
  const Doubles y = hn::Abs(b);
  const auto valid = hn::And(x<splat(INFINITY), y> splat(0));
  const auto reduces = hn::And(valid, x >= y);
  const Doubles top = hn::IfThenElse(reduces, x, splat(1));
  const Doubles bottom = hn::IfThenElse(reduces, y, splat(1));
  const Doubles q = top / bottom;
  Doubles r;
  if (hn::AllTrue(DoubleTag(), q < splat(0x1p52))) {
    // The rounded quotient is the true one or one more, and either remainder is representable.
    r = hn::NegMulAdd(hn::Floor(q), bottom, top);
    r = hn::IfThenElse(r < splat(0), r + bottom, r);
  } else {
    r = distant_fmod<kType>(top, bottom);
  }
  return hn::IfThenElse(valid, hn::CopySign(hn::IfThenElse(reduces, r, x), a), splat(NAN));
}

template <Operation kOp, Type kType>
HWY_INLINE Doubles float_result(Doubles a, Doubles b) {
  const Doubles zero = splat(0);
  const Doubles r = vector_fmod<kType>(a, b);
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
    for (size_t i = 0, size = batch.size(); i < size; i += hn::Lanes(DoubleTag())) {
      const Doubles a = load_doubles<kType>(batch.a, i);
      const Doubles b = load_doubles<kType>(batch.b, i);
      store_doubles<kType>(float_result<kOp, kType>(a, b), out, i);
    }
  }
}

}  // namespace modcheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
