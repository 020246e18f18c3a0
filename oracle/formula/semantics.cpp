#include "oracle/formula/semantics.h"

#include <stdexcept>

#include "oracle/formula/lane.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

template <class Lane>
class Kernel {
 public:
  Kernel(const Node& node, int operand_width, const std::array<const Lane*, 3>& operands, Lane* out,
         size_t count)
      : node_(node),
        width_(node.width == kUnbounded ? L::kWidth : node.width),
        operand_width_(operand_width == kUnbounded ? L::kWidth : operand_width),
        operands_(operands),
        out_(out),
        count_(count) {}

  void run_integer() const {
    const int w = operand_width_;
    switch (node_.op) {
      case Op::Loose:
      case Op::ZeroExtend:
      case Op::Truncate: return map([](In x) -> Lane { return x; });
      case Op::SignExtend: return map([w](In x) -> Lane { return L::as_signed(x, w); });
      case Op::Add: return map([](In x, In y) -> Lane { return x + y; });
      case Op::Sub: return map([](In x, In y) -> Lane { return x - y; });
      case Op::Mul: return map([](In x, In y) -> Lane { return x * y; });
      case Op::And: return map([](In x, In y) -> Lane { return x & y; });
      case Op::Or: return map([](In x, In y) -> Lane { return x | y; });
      case Op::Xor: return map([](In x, In y) -> Lane { return x ^ y; });
      case Op::UDiv: return map([](In x, In y) { return y == 0 ? Lane(0) : Lane(x / y); });
      case Op::URem: return map([](In x, In y) { return y == 0 ? Lane(0) : Lane(x % y); });
      case Op::SDiv: return map([w](In x, In y) { return divide(x, y, w, false).first; });
      case Op::SRem: return map([w](In x, In y) { return divide(x, y, w, false).second; });
      case Op::FloorDiv: return map([w](In x, In y) { return divide(x, y, w, true).first; });
      case Op::FloorMod: return map([w](In x, In y) { return divide(x, y, w, true).second; });
      case Op::Shl:
        return map([w](In x, In y) { return y >= Lane(w) ? Lane(0) : Lane(x << L::low_word(y)); });
      case Op::LShr:
        return map([w](In x, In y) { return y >= Lane(w) ? Lane(0) : Lane(x >> L::low_word(y)); });
      case Op::AShr:
        return map([w](In x, In y) -> Lane {
          return L::as_signed(x, w) >> (y >= Lane(w) ? w - 1 : L::low_word(y));
        });
      case Op::PopCount: return map([](In x) -> Lane { return L::pop_count(x); });
      case Op::LeadingZeros: return map([w](In x) -> Lane { return w - L::bit_length(x); });
      case Op::TrailingZeros:
        return map([w](In x) -> Lane { return L::pop_count(L::wrap(~x & (x - 1), w)); });
      case Op::Eq: return map([](In x, In y) { return Lane(x == y); });
      case Op::ULess: return map([](In x, In y) { return Lane(x < y); });
      case Op::SLess:
        return map([w](In x, In y) { return Lane(L::as_signed(x, w) < L::as_signed(y, w)); });
      case Op::Select: return map([](In c, In x, In y) -> Lane { return c != 0 ? x : y; });
      default: throw std::logic_error("not an integer operation");
    }
  }

  /// Doubles have more than twice the bits of each narrower float, so rounding twice is harmless.
  void run_float() const {
    const int w = operand_width_;
    switch (node_.op) {
      case Op::FAdd: return map_floats([](double x, double y) { return x + y; });
      case Op::FMul: return map_floats([](double x, double y) { return x * y; });
      case Op::FDiv: return map_floats([](double x, double y) { return x / y; });
      case Op::FMod: return map_floats([](double x, double y) { return std::fmod(x, y); });
      case Op::FRemainder:
        return map_floats([](double x, double y) { return std::remainder(x, y); });
      case Op::FMulAdd:
        return map([this](In x, In y, In z) { return write(fused(read(x), read(y), read(z))); });
      case Op::FFloor: return map_floats([](double x) { return std::floor(x); });
      case Op::FCeil: return map_floats([](double x) { return std::ceil(x); });
      case Op::FTrunc: return map_floats([](double x) { return std::trunc(x); });
      case Op::FRoundEven: return map_floats([](double x) { return std::nearbyint(x); });
      case Op::FRoundAway: return map_floats([](double x) { return std::round(x); });
      case Op::FConvert: return map_floats([](double x) { return x; });
      case Op::FEq: return map([this](In x, In y) { return Lane(read(x) == read(y)); });
      case Op::FLess: return map([this](In x, In y) { return Lane(read(x) < read(y)); });
      case Op::FromUnsigned: return map([this](In x) { return write(to_float(x)); });
      case Op::FromSigned:
        return map([this, w](In x) {
          return write(L::as_signed(x, w) < 0 ? -to_float(L::wrap(-x, w)) : to_float(x));
        });
      case Op::ToSigned: return map([this](In x) { return to_integer(read(x), true); });
      case Op::ToUnsigned: return map([this](In x) { return to_integer(read(x), false); });
      default: throw std::logic_error("not a float operation");
    }
  }

 private:
  using L = LaneTraits<Lane>;
  using In = const Lane&;

  template <class F>
  void map(F f) const {
    const auto [x, y, z] = operands_;
    Lane* const out = out_;
    const int width = width_;
    for (size_t i = 0, count = count_; i < count; ++i) {
      if constexpr (std::is_invocable_v<F, In>) {
        out[i] = L::wrap(f(x[i]), width);
      } else if constexpr (std::is_invocable_v<F, In, In>) {
        out[i] = L::wrap(f(x[i], y[i]), width);
      } else {
        out[i] = L::wrap(f(x[i], y[i], z[i]), width);
      }
    }
  }

  template <class F>
  void map_floats(F f) const {
    if constexpr (std::is_invocable_v<F, double>) {
      map([&](In x) { return write(f(read(x))); });
    } else {
      map([&](In x, In y) { return write(f(read(x), read(y))); });
    }
  }

  double read(In x) const { return to_double(node_.from, L::low_word(x)); }
  Lane write(double x) const { return from_double(node_.to, x); }

  static std::pair<Lane, Lane> divide(In x, In y, int width, bool floors) {
    const typename L::Signed a = L::as_signed(x, width);
    const typename L::Signed b = L::as_signed(y, width);
    if (b == 0) return {0, 0};
    if (b == -1) return {-x, 0};
    const typename L::Signed q = a / b;
    const typename L::Signed r = a % b;
    if (floors && r != 0 && (r < 0) != (b < 0)) return {q - 1, r + b};
    return {q, r};
  }

  /// For a narrow result, rounds the sum to odd, so that the final rounding is the only one.
  double fused(double x, double y, double z) const {
    if (node_.to == Type::F64) return std::fma(x, y, z);
    const double product = x * y;
    const double sum = product + z;
    const double z_part = sum - product;
    const double error = (product - (sum - z_part)) + (z - z_part);
    if (!std::isfinite(sum) || error == 0 || std::bit_cast<uint64_t>(sum) % 2 == 1) return sum;
    return std::nextafter(sum, error > 0 ? INFINITY : -INFINITY);
  }

  /// Keeps a sticky bit for what it drops, so that only one step rounds.
  double to_float(In size) const {
    const int dropped = std::max(0, L::bit_length(size) - (node_.to == Type::F64 ? 64 : 53));
    const Lane kept = size >> dropped;
    const uint64_t sticky = Lane(kept << dropped) != size ? 1 : 0;
    return std::ldexp(static_cast<double>(L::low_word(kept) | sticky), dropped);
  }

  Lane to_integer(double x, bool has_sign) const {
    const double whole = std::trunc(x);
    const double limit = std::ldexp(1.0, has_sign ? width_ - 1 : width_);
    if (std::isnan(x) || whole >= limit || whole < (has_sign ? -limit : 0)) return 0;
    const Lane size = L::from_whole(std::abs(whole));
    return whole < 0 ? Lane(-size) : size;
  }

  const Node& node_;
  int width_;
  int operand_width_;
  std::array<const Lane*, 3> operands_;
  Lane* out_;
  size_t count_;
};

}  // namespace

template <class Lane>
void compute(const Node& node, int operand_width, const std::array<const Lane*, 3>& operands,
             Lane* out, size_t count) {
  const Kernel<Lane> kernel(node, operand_width, operands, out, count);
  if (is_float_op(node.op)) {
    kernel.run_float();
  } else {
    kernel.run_integer();
  }
}

template void compute(const Node&, int, const std::array<const uint64_t*, 3>&, uint64_t*, size_t);
template void compute(const Node&, int, const std::array<const unsigned __int128*, 3>&,
                      unsigned __int128*, size_t);
template void compute(const Node&, int, const std::array<const BigInt*, 3>&, BigInt*, size_t);

}  // namespace modcheck
