#include "oracle/prover/integer_encoding.h"

#include "oracle/formula/lane.h"
#include "oracle/prover/lemmas.h"
#include "oracle/prover/z3_numbers.h"

namespace modcheck {
namespace {

/// Bounds on any bitwise operation: it needs no more bits than its operands have.
Bounds bitwise_bounds(const Bounds& x, const Bounds& y) {
  const Bounds both = hull(x, y);
  if (!both) return std::nullopt;
  const int bits = LaneTraits<BigInt>::bit_length(std::max<BigInt>(both->high, -1 - both->low));
  return non_negative(both) ? range_of(bits, false) : range_of(bits + 1, true);
}

}  // namespace

IntegerEncoding::IntegerEncoding(z3::context& context, const Formula& formula)
    : formula_(formula), arithmetic_(context) {
  for (const Node& node : formula.nodes) {
    if (const auto holds = encode_truth(node)) {
      truths_.try_emplace(values_.size(), *holds);
      values_.push_back(choose(*holds, arithmetic_.constant(1), arithmetic_.constant(0)));
    } else {
      values_.push_back(encode(node));
    }
    // Normalisation is skipped wherever a bound shows it needless, so constants must look constant.
    if (const auto value = values_.back().constant()) values_.back() = arithmetic_.constant(*value);
  }
  arithmetic_.require(truth(formula.outputs[0]));
  arithmetic_.relate_products();
}

std::vector<BigInt> IntegerEncoding::inputs(const z3::model& model) const {
  std::vector<BigInt> result(formula_.input_count());
  for (const auto& [index, term] : inputs_) result[index] = value_in(model, term);
  return result;
}

z3::expr_vector IntegerEncoding::facts_near(const z3::model& model, int round) const {
  z3::expr_vector result(model.ctx());
  result.push_back(z3::mk_and(facts()));
  result.push_back(arithmetic_.pin_products(model, round % 2 == 1));
  return result;
}

Integer IntegerEncoding::view(Ref ref, bool has_sign) {
  const int width = formula_.nodes[ref].width;
  if (width == kUnbounded) return values_[ref];
  return arithmetic_.wrap_into(values_[ref], range_of(width, has_sign));
}

bool IntegerEncoding::prefers_signed(Ref x, Ref y) const {
  const int width = formula_.nodes[x].width;
  if (width == kUnbounded) return true;
  const auto free_views = [&](bool has_sign) {
    const auto is_free = [&](const Integer& value) {
      return value.constant() || within(value.bounds, range_of(width, has_sign));
    };
    return int{is_free(values_[x])} + int{is_free(values_[y])};
  };
  return free_views(true) >= free_views(false);
}

z3::expr IntegerEncoding::truth(Ref ref) {
  const auto known = truths_.find(ref);
  return known != truths_.end() ? known->second : view(ref, false).term == 1;
}

std::optional<z3::expr> IntegerEncoding::encode_truth(const Node& node) {
  if (node.width != 1) return std::nullopt;
  const auto [x, y, z] = node.args;
  const auto compared = [&](bool has_sign) {
    const z3::expr left = view(node.args[0], has_sign).term;
    return std::pair(left, view(node.args[1], has_sign).term);
  };
  switch (node.op) {
    case Op::Constant: return facts().ctx().bool_val(formula_.constants[node.index] != 0);
    case Op::And: return truth(x) && truth(y);
    case Op::Or: return truth(x) || truth(y);
    case Op::Xor: return truth(y).is_true() ? !truth(x) : truth(x) != truth(y);
    case Op::Select: return z3::ite(truth(x), truth(y), truth(z));
    case Op::Eq: {
      if (formula_.nodes[x].width == 1) return truth(x) == truth(y);
      const auto [left, right] = compared(prefers_signed(x, y));
      return left == right;
    }
    case Op::ULess:
    case Op::SLess: {
      const auto [left, right] = compared(node.op == Op::SLess);
      return left < right;
    }
    default: return std::nullopt;
  }
}

Integer IntegerEncoding::opaque(const Node& node) {
  if (node.width == kUnbounded) return arithmetic_.fresh("x", std::nullopt);
  const bool has_sign = node.op == Op::ToSigned || is_signed(node.from);
  return arithmetic_.fresh("x", range_of(node.width, has_sign));
}

Ref IntegerEncoding::without_factors(Ref ref, BigInt& factor) const {
  for (; formula_.nodes[ref].op == Op::Mul; ref = formula_.nodes[ref].args[0]) {
    const std::optional<BigInt> number = values_[formula_.nodes[ref].args[1]].constant();
    if (!number || *number == 0) break;
    factor *= *number;
  }
  return ref;
}

Integer IntegerEncoding::encode(const Node& node) {
  const auto [x, y, z] = node.args;
  const auto divide = [&](bool has_sign, bool floors) {
    const Integer dividend = view(node.args[0], has_sign);
    return arithmetic_.divide(dividend, view(node.args[1], has_sign), floors);
  };
  switch (node.op) {
    case Op::Input: {
      Integer input = opaque(node);
      inputs_.try_emplace(node.index, input.term);
      return input;
    }
    case Op::Constant:
      return arithmetic_.constant(as_signed(formula_.constants[node.index], node.width));
    case Op::Add: return values_[x] + values_[y];
    case Op::Sub: return values_[x] - values_[y];
    case Op::Mul: {
      // With its constant factors outside, a product is one variable however the code groups it.
      BigInt factor = 1;
      const Ref left = without_factors(x, factor);
      const Ref right = without_factors(y, factor);
      return arithmetic_.multiply(values_[left], values_[right]) * factor;
    }
    case Op::UDiv: return divide(false, false).q;
    case Op::URem: return divide(false, false).r;
    case Op::SDiv: return divide(true, false).q;
    case Op::SRem: return divide(true, false).r;
    case Op::FloorDiv: return divide(true, true).q;
    case Op::FloorMod: return divide(true, true).r;
    case Op::And:
    case Op::Or:
    case Op::Xor: return encode_bitwise(node);
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return encode_shift(node);
    case Op::PopCount:
    case Op::LeadingZeros:
    case Op::TrailingZeros: return encode_count(node);
    case Op::Select: return choose(truth(x), values_[y], values_[z]);
    case Op::ZeroExtend: return view(x, false);
    case Op::SignExtend: return view(x, true);
    case Op::Truncate: return values_[x];
    default: return opaque(node);
  }
}

Integer IntegerEncoding::encode_bitwise(const Node& node) {
  const bool has_sign = prefers_signed(node.args[0], node.args[1]);
  if (node.op == Op::Xor && values_[node.args[1]].constant() == BigInt(-1)) {
    return values_[node.args[1]] - values_[node.args[0]];
  }
  const Integer x = view(node.args[0], has_sign);
  const Integer y = view(node.args[1], has_sign);
  const Integer both = arithmetic_.bitwise_and(x, y);
  Integer result = node.op == Op::And ? both : x + y - both * (node.op == Op::Or ? 1 : 2);
  if (const Bounds bounds = bitwise_bounds(x.bounds, y.bounds); bounds && result.bounds) {
    result.bounds = Interval{std::max(bounds->low, result.bounds->low),
                             std::min(bounds->high, result.bounds->high)};
    arithmetic_.require(result.term >= arithmetic_.constant(bounds->low).term &&
                        result.term <= arithmetic_.constant(bounds->high).term);
  }
  return result;
}

/// A shift multiplies or floor-divides by a power of two, which is 0 for an amount past the width.
Integer IntegerEncoding::encode_shift(const Node& node) {
  const Integer amount = view(node.args[1], false);
  const std::optional<BigInt> fixed = amount.constant();
  const Integer power =
      fixed ? arithmetic_.constant(*fixed < node.width ? two_to(static_cast<int>(fixed->get_si()))
                                                       : 0)
            : arithmetic_.power_of_two(amount, node.width);
  if (node.op == Op::Shl) return arithmetic_.multiply(values_[node.args[0]], power);
  const Integer x = view(node.args[0], node.op == Op::AShr);
  Integer shifted = arithmetic_.divide(x, power, true).q;
  if (node.op == Op::LShr || (fixed && *fixed < node.width)) return shifted;
  return choose(power.term == 0 && x.term < 0, arithmetic_.constant(-1), shifted);
}

Integer IntegerEncoding::encode_count(const Node& node) {
  const z3::expr x = view(node.args[0], false).term;
  Integer count = arithmetic_.fresh("n", Interval{0, node.width});
  const auto lemma = node.op == Op::PopCount       ? pop_count_lemma
                     : node.op == Op::LeadingZeros ? leading_zeros_lemma
                                                   : trailing_zeros_lemma;
  arithmetic_.require(lemma(x, count.term, node.width));
  return count;
}

}  // namespace modcheck
