// The integer operations on vectors. Included once for each instruction set, so it has no guard.

#include <hwy/highway.h>

#include <type_traits>

#include "oracle/batch.h"
#include "oracle/operation.h"

HWY_BEFORE_NAMESPACE();
namespace modcheck::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// floor(x / y) of magnitudes that came from T, for y > 0.
template <class T, class D, class V = hn::Vec<D>>
HWY_INLINE V divide_magnitudes(D d, V x, V y) {
  [[maybe_unused]] const hn::RebindToSigned<D> di;
  const hn::RebindToFloat<D> df;
  // Below 2^52, adding 2^52 converts either way.
  [[maybe_unused]] const auto bias = hn::Set(df, 0x1p52);
  [[maybe_unused]] const auto whole = [&](auto real) HWY_ATTR {
    return hn::BitCast(d, hn::Xor(hn::Floor(real) + bias, bias));
  };
  if constexpr (sizeof(T) <= 2) {
    // A float quotient of 16-bit numbers never rounds across an integer.
    const auto q = hn::ConvertTo(df, hn::BitCast(di, x)) / hn::ConvertTo(df, hn::BitCast(di, y));
    return hn::BitCast(d, hn::ConvertTo(di, q));
  } else if constexpr (sizeof(T) == 4) {
    // Nor does a double quotient of 32-bit numbers.
    const auto q =
        (hn::Or(hn::BitCast(df, x), bias) - bias) / (hn::Or(hn::BitCast(df, y), bias) - bias);
    return whole(q);
  } else {
    // A reciprocal that is slightly too small gives estimates that never overshoot. The first
    // leaves a quotient below 2^17, and the second is short by at most one.
    const auto reciprocal = hn::Set(df, 1 - 0x1p-50) / hn::ConvertTo(df, y);
    V q = hn::ShiftLeft<16>(whole(hn::ConvertTo(df, x) * reciprocal * hn::Set(df, 0x1p-16)));
    q += whole(hn::ConvertTo(df, x - q * y) * reciprocal);
    return q - hn::VecFromMask(d, hn::Not(x - q * y < y));
  }
}

/// Works in unsigned lanes on sign-extended operands. A true condition is a lane of all ones.
template <Operation kOp, class T, class D, class V = hn::Vec<D>>
HWY_INLINE V integer_result(D d, V a, V b) {
  const hn::RebindToSigned<D> di;
  const V zero = hn::Zero(d);
  V a_negative = zero;
  V b_negative = zero;
  if constexpr (std::is_signed_v<T>) {
    a_negative = hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(di, a)));
    b_negative = hn::BitCast(d, hn::BroadcastSignBit(hn::BitCast(di, b)));
  }
  const V x = (a ^ a_negative) - a_negative;
  const V y = (b ^ b_negative) - b_negative;
  const V negative = a_negative ^ b_negative;

  V rounds_away = zero;
  if constexpr (kOp == Operation::FloorDiv || kOp == Operation::FloorMod) rounds_away = negative;
  if constexpr (kOp == Operation::CeilDiv) rounds_away = hn::Not(negative);
  if constexpr (kOp == Operation::EuclidDiv || kOp == Operation::EuclidMod) {
    rounds_away = a_negative;
  }
  const V q = divide_magnitudes<T>(d, x, y);
  const V r = x - q * y;
  const V step = hn::IfThenZeroElse(r == zero, rounds_away);
  const V size = is_remainder(kOp) ? r - (y & step) : q - step;
  const V sign = is_remainder(kOp) ? a_negative : negative;
  return hn::IfThenZeroElse(b == zero, (size ^ sign) - sign);
}

template <Operation kOp, class T>
void divide_integers(const Batch& batch, Column& out) {
  using Lane = std::conditional_t<sizeof(T) <= 2, uint32_t, uint64_t>;
  const hn::ScalableTag<Lane> d;
  const hn::Rebind<T, decltype(d)> stored;
  const hn::Rebind<std::make_unsigned_t<T>, decltype(d)> stored_unsigned;
  const hn::Rebind<std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Lane>, Lane>,
                   decltype(d)>
      wide;
  const T* a = batch.a.data<T>();
  const T* b = batch.b.data<T>();
  auto* result = out.data<std::make_unsigned_t<T>>();
  for (size_t i = 0, size = batch.size(); i < size; i += hn::Lanes(d)) {
    const auto x = hn::LoadU(stored, a + i);
    const auto y = hn::LoadU(stored, b + i);
    if constexpr (sizeof(T) == 8) {
      hn::StoreU(integer_result<kOp, T>(d, hn::BitCast(d, x), hn::BitCast(d, y)), d, result + i);
    } else {
      const auto value = integer_result<kOp, T>(d, hn::BitCast(d, hn::PromoteTo(wide, x)),
                                                hn::BitCast(d, hn::PromoteTo(wide, y)));
      hn::StoreU(hn::TruncateTo(stored_unsigned, value), stored_unsigned, result + i);
    }
  }
}

}  // namespace modcheck::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
