#include "oracle/formula/precision.h"

#include <cmath>
#include <set>

#include "oracle/formula/lane.h"
#include "oracle/formula/semantics.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

constexpr size_t kMostSteps = 1'000'000;
/// Bounds the depth of the recursion.
constexpr size_t kMostNodes = 4'000;
/// Below a power of two, 2.5 ULP span twice as many floats.
constexpr int kFarthestFloat = 6;
/// Another order of the operations moves a result by no more than this many roundings of its terms.
constexpr double kRoundings = 16;

using Operands = std::array<BigInt, 3>;
using Choices = std::set<Bits>;

bool has(const std::vector<Type>& types, Type type) { return std::ranges::contains(types, type); }
bool is_finite(Type type, Bits x) { return magnitude(type, x) < infinity(type); }

bool is_arithmetic(Op op) {
  return op == Op::FAdd || op == Op::FMul || op == Op::FDiv || op == Op::FMulAdd;
}

/// What one operation may give.
class FloatStep {
 public:
  FloatStep(const PrecisionRules& rules, const Node& node, int operand_width)
      : rules_(rules), node_(node), operand_width_(operand_width) {}

  BigInt nearest(const Operands& operands) const {
    BigInt value;
    compute<BigInt>(node_, operand_width_, {&operands[0], &operands[1], &operands[2]}, &value, 1);
    return value;
  }

  /// True if the rules put no bound on the result.
  bool is_unbounded(const Operands& x) const {
    if (node_.op == Op::ToSigned || node_.op == Op::ToUnsigned) return is_out_of_range(x[0]);
    if (rules_.assumes_finite) {
      if (gives_float() && !is_finite(node_.to, nearest(x).get_ui())) return true;
      for (int k = 0; reads_floats() && k < arity(node_.op); ++k) {
        if (!is_finite(node_.from, x[k].get_ui())) return true;
      }
    }
    return node_.op == Op::FDiv &&
           ((number(x[0]) != 0 && is_beyond(x[0], rules_.dividend_exponents)) ||
            is_beyond(x[1], rules_.divisor_exponents));
  }

  Choices results(const Operands& x) const {
    const Bits centre = nearest(x).get_ui();
    const Type type = node_.to;
    const std::optional<mpq_class> exact = exact_result(x);
    Choices all{centre};
    if (!exact) return all;
    const bool is_rough = node_.op == Op::FDiv && has(rules_.divided_roughly, type);
    const Bits size = std::min(magnitude(type, centre), infinity(type) - 2);
    const mpq_class ulp = value(size + 1) - value(size);
    for (int step = -kFarthestFloat; step <= kFarthestFloat; ++step) {
      const Bits near = (centre + step) & all_ones(type);
      if (is_nan(type, near) || is_negative(type, near) != is_negative(type, centre)) continue;
      const bool is_other_side = std::abs(step) == 1 && has(rules_.rounded_either_way, type) &&
                                 side_of(near, *exact) * side_of(centre, *exact) < 0;
      if (is_other_side || (is_rough && 2 * abs(value(near) - *exact) <= 5 * ulp)) all.insert(near);
    }
    // It is subnormal before it is rounded.
    if (has(rules_.flushed, type) && *exact != 0 && abs(*exact) < value(smallest_normal(type)))
      all.insert({0, sign_bit(type)});
    return all;
  }

  bool reads_floats() const { return node_.op != Op::FromSigned && node_.op != Op::FromUnsigned; }
  bool gives_float() const {
    return node_.op != Op::FEq && node_.op != Op::FLess && node_.op != Op::ToSigned &&
           node_.op != Op::ToUnsigned;
  }

 private:
  double number(const BigInt& x) const { return to_double(node_.from, x.get_ui()); }

  /// An infinity counts as the power of two after the largest float.
  mpq_class value(Bits x) const {
    const Type type = node_.to;
    if (is_finite(type, x)) return {to_double(type, x)};
    const BigInt size = two_to(max_exponent(type) + 1);
    return {is_negative(type, x) ? BigInt(-size) : size};
  }

  int side_of(Bits x, const mpq_class& exact) const {
    if (is_finite(node_.to, x)) return sgn(mpq_class(value(x) - exact));
    return is_negative(node_.to, x) ? -1 : 1;
  }

  bool is_beyond(const BigInt& x, int exponents) const {
    const int limit = std::min(exponents, max_exponent(node_.from) - 1);
    const double size = std::fabs(number(x));
    return exponents != 0 && (size < std::ldexp(1, -limit) || size > std::ldexp(1, limit));
  }

  bool is_out_of_range(const BigInt& x) const {
    const bool has_sign = node_.op == Op::ToSigned;
    const double limit = std::ldexp(1, node_.width - int{has_sign});
    const double whole = std::trunc(number(x));
    return std::isnan(whole) || whole >= limit || whole < (has_sign ? -limit : 0);
  }

  /// Empty where the operation does not round, or has no finite result.
  std::optional<mpq_class> exact_result(const Operands& x) const {
    if (node_.op == Op::FromUnsigned) return mpq_class(x[0]);
    if (node_.op == Op::FromSigned) return mpq_class(as_signed(x[0], operand_width_));
    std::array<mpq_class, 3> q;
    for (int k = 0; k < arity(node_.op); ++k) {
      if (!std::isfinite(number(x[k]))) return std::nullopt;
      q[k] = number(x[k]);
    }
    switch (node_.op) {
      case Op::FAdd: return q[0] + q[1];
      case Op::FMul: return q[0] * q[1];
      case Op::FMulAdd: return q[0] * q[1] + q[2];
      case Op::FDiv: return q[1] == 0 ? std::nullopt : std::optional<mpq_class>(q[0] / q[1]);
      case Op::FConvert: return q[0];
      default: return std::nullopt;
    }
  }

  const PrecisionRules& rules_;
  Node node_;
  int operand_width_;
};

/// Runs the formula once for each sequence of choices.
class Search {
 public:
  Search(const Formula& formula, const PrecisionRules& rules, Type type, Pair pair)
      : formula_(formula), rules_(rules), type_(type), pair_(pair) {}

  Permission run(const SiteTable& sites, Bits actual) {
    do {
      values_.assign(formula_.nodes.size(), std::nullopt);
      next_choice_ = 0;
      const SiteId site = formula_.outputs.size() > kFirstSiteOutput
                              ? evaluate(formula_.outputs[kFirstSiteOutput]).bits.get_ui()
                              : 0;
      if (site != 0)
        return sites[site].hazard == Hazard::Unmodelled ? Permission::Unknown
                                                        : Permission::Permitted;
      const Value& result = evaluate(formula_.outputs[kValueOutput]);
      const Bits bits = result.bits.get_ui();
      if (is_unbounded_ || same_value(type_, bits, actual) || alike(type_, bits).contains(actual))
        return Permission::Permitted;
      note_result(result);
    } while (steps_ < kMostSteps && advance());
    return is_in_doubt_ || steps_ >= kMostSteps || is_near(actual) ? Permission::Unknown
                                                                   : Permission::Forbidden;
  }

 private:
  struct Value {
    BigInt bits;
    /// For a float: the length of the chain of arithmetic that ends in it, and how large it would
    /// be if nothing in that chain cancelled.
    int chain = 0;
    double size = 0;
  };

  struct Choice {
    size_t taken = 0;
    size_t count = 0;
  };

  size_t choose(size_t count) {
    if (count == 1) return 0;
    if (next_choice_ == choices_.size()) choices_.push_back({0, count});
    return choices_[next_choice_++].taken;
  }

  Bits choose(const Choices& all) {
    return *std::next(all.begin(), static_cast<std::ptrdiff_t>(choose(all.size())));
  }

  bool advance() {
    while (!choices_.empty() && ++choices_.back().taken == choices_.back().count)
      choices_.pop_back();
    return !choices_.empty();
  }

  /// The values that a device may take this one for.
  Choices alike(Type type, Bits x) const {
    if (!is_float(type) || magnitude(type, x) >= smallest_normal(type)) return {x};
    const bool is_lost =
        magnitude(type, x) == 0 ? rules_.ignores_zero_signs : has(rules_.flushed, type);
    return is_lost ? Choices{x, 0, sign_bit(type)} : Choices{x};
  }

  const Value& evaluate(Ref ref) {
    std::optional<Value>& known = values_[ref];
    if (!known) known = compute_value(formula_.nodes[ref]);
    return *known;
  }

  Value compute_value(const Node& node) {
    ++steps_;
    if (node.op == Op::Constant) return {formula_.constants[node.index]};
    if (node.op == Op::Input) {
      is_in_doubt_ = is_in_doubt_ || node.index > 1;
      const Bits bits = node.index == 0 ? pair_.a : pair_.b;
      return {wrap(choose(alike(type_, bits)), node.width)};
    }
    if (node.op == Op::Select) return evaluate(node.args[evaluate(node.args[0]).bits != 0 ? 1 : 2]);
    if (node.op == Op::Loose) return loosened(node);
    Operands operands;
    for (int k = 0; k < arity(node.op); ++k) operands[k] = evaluate(node.args[k]).bits;
    if (is_float_op(node.op)) return float_value(node, operands);
    Value value{operation(node).nearest(operands)};
    if (changes_only_sign(node)) {
      value.chain = evaluate(node.args[0]).chain;
      value.size = evaluate(node.args[0]).size;
    } else {
      note_jump(node);
    }
    return value;
  }

  FloatStep operation(const Node& node) const {
    return {rules_, node, formula_.nodes[node.args[0]].width};
  }

  bool changes_only_sign(const Node& node) {
    if (node.width == kUnbounded || (node.op != Op::Xor && node.op != Op::And)) return false;
    return evaluate(node.args[1]).bits == two_to(node.width - 1) - int{node.op == Op::And};
  }

  /// A float operation has had its errors. What else is Loose is a choice that is left to the
  /// device, a test for a NaN or an infinity, or a float that was made from bits.
  Value loosened(const Node& node) {
    Value value = evaluate(node.args[0]);
    const Node& inner = formula_.nodes[node.args[0]];
    if (is_float_op(inner.op)) return value;
    if (node.width == 1) {
      const bool is_free = inner.op == Op::Constant;
      const bool finds_special = (inner.op == Op::ULess || inner.op == Op::Eq) && value.bits != 0;
      if (is_free || (finds_special && rules_.assumes_finite)) value.bits = choose(2);
      return value;
    }
    const Type type = node.width == 16 ? Type::F16 : node.width == 32 ? Type::F32 : Type::F64;
    const Bits bits = value.bits.get_ui();
    is_unbounded_ = is_unbounded_ || (rules_.assumes_finite && !is_finite(type, bits));
    value.bits =
        choose(magnitude(type, bits) == 0 ? Choices{0, sign_bit(type)} : alike(type, bits));
    return value;
  }

  Bits apply(const Node& node, Operands operands) {
    const FloatStep step = operation(node);
    for (int k = 0; step.reads_floats() && k < arity(node.op); ++k)
      operands[k] = choose(alike(node.from, operands[k].get_ui()));
    is_unbounded_ = is_unbounded_ || step.is_unbounded(operands);
    return step.gives_float() ? choose(step.results(operands)) : step.nearest(operands).get_ui();
  }

  Bits apply(Op op, Node like, const Operands& operands) {
    like.op = op;
    return apply(like, operands);
  }

  /// The product that an operand of an addition is, with its sign.
  std::optional<std::array<BigInt, 2>> factors(Ref ref, Type type) {
    const Node& node = formula_.nodes[ref];
    if (node.op == Op::FMul)
      return std::array{evaluate(node.args[0]).bits, evaluate(node.args[1]).bits};
    if (node.op == Op::Select)
      return factors(node.args[evaluate(node.args[0]).bits != 0 ? 1 : 2], type);
    const bool negates = node.op == Op::Xor && changes_only_sign(node);
    auto inner = node.op == Op::Loose || negates ? factors(node.args[0], type) : std::nullopt;
    if (inner && negates) (*inner)[0] ^= BigInt(sign_bit(type));
    return inner;
  }

  /// As it is written, or as the rules let a compiler rewrite it.
  Bits rewritten(const Node& node, const Operands& x) {
    for (int k = 0; node.op == Op::FAdd && k < 2; ++k) {
      const auto product = factors(node.args[k], node.from);
      if (!product) continue;
      is_unbounded_ = is_unbounded_ || (rules_.has_rough_mad && node.from != Type::F32);
      if (choose(2) == 1) return apply(Op::FMulAdd, node, {(*product)[0], (*product)[1], x[1 - k]});
    }
    if (node.op == Op::FMulAdd && rules_.splits_fma && choose(2) == 1)
      return apply(Op::FAdd, node, {apply(Op::FMul, node, x), x[2]});
    if (node.op == Op::FDiv && rules_.rearranges && choose(2) == 1)
      return apply(Op::FMul, node, {x[0], apply(node, {from_int(node.from, 1), x[1]})});
    return apply(node, x);
  }

  Value float_value(const Node& node, const Operands& operands) {
    Value value{rewritten(node, operands)};
    const bool rounds = is_arithmetic(node.op) || !operation(node).reads_floats();
    is_in_doubt_ = is_in_doubt_ || (rules_.has_rough_doubles && rounds && node.to == Type::F64);
    if (!is_arithmetic(node.op)) {
      note_jump(node);
      return value;
    }
    std::array<double, 3> sizes{};
    for (int k = 0; k < arity(node.op); ++k) {
      const Value& operand = evaluate(node.args[k]);
      value.chain = std::max(value.chain, operand.chain + (node.op == Op::FMulAdd ? 2 : 1));
      sizes[k] = std::max(operand.size, std::fabs(to_double(node.from, operand.bits.get_ui())));
    }
    const double divisor = to_double(node.from, operands[1].get_ui());
    value.size = node.op == Op::FAdd   ? sizes[0] + sizes[1]
                 : node.op == Op::FDiv ? sizes[0] / divisor * (sizes[1] / divisor)
                                       : sizes[0] * sizes[1] + sizes[2];
    return value;
  }

  /// After a floor or a comparison, the small error of another order may be a large one.
  void note_jump(const Node& node) {
    for (int k = 0; rules_.rearranges && k < arity(node.op); ++k)
      is_in_doubt_ = is_in_doubt_ || evaluate(node.args[k]).chain > 1;
  }

  void note_result(const Value& result) {
    if (!rules_.rearranges || result.chain < 2) return;
    const double value = to_double(type_, result.bits.get_ui());
    const double error = kRoundings * std::ldexp(result.size, 1 - precision(type_));
    // Another order may overflow.
    is_in_doubt_ = is_in_doubt_ || !(result.size < to_double(type_, infinity(type_) - 1));
    lowest_ = std::min(lowest_, value - error);
    highest_ = std::max(highest_, value + error);
  }

  /// Vulkan lets `mod` and `fma` be as far off on either side as their formulas can be on one.
  bool is_near(Bits actual) const {
    if (lowest_ > highest_) return false;
    const double value = to_double(type_, actual);
    return value >= 2 * lowest_ - highest_ && value <= 2 * highest_ - lowest_;
  }

  const Formula& formula_;
  const PrecisionRules& rules_;
  Type type_;
  Pair pair_;
  std::vector<std::optional<Value>> values_;
  std::vector<Choice> choices_;
  size_t next_choice_ = 0;
  size_t steps_ = 0;
  bool is_unbounded_ = false;
  /// The rules allow more than the search tries.
  bool is_in_doubt_ = false;
  /// Bounds on what other orders of the operations give.
  double lowest_ = HUGE_VAL;
  double highest_ = -HUGE_VAL;
};

}  // namespace

PrecisionRules PrecisionRules::vulkan() {
  const std::vector all{Type::F16, Type::F32, Type::F64};
  return {.flushed = all,
          .rounded_either_way = all,
          .divided_roughly = all,
          .ignores_zero_signs = true,
          .assumes_finite = true,
          .rearranges = true,
          .splits_fma = true,
          .has_rough_doubles = true,
          .divisor_exponents = 126};
}

PrecisionRules PrecisionRules::opencl(const std::vector<std::string>& flags) {
  const auto given = [&](const char* flag) { return std::ranges::contains(flags, flag); };
  const bool is_fast = given("-cl-fast-relaxed-math");
  const bool is_unsafe = is_fast || given("-cl-unsafe-math-optimizations");
  constexpr int kUnsafeExponents = 62;
  PrecisionRules rules{.rounded_either_way = {Type::F16},
                       .divided_roughly = {Type::F16},
                       .ignores_zero_signs = is_unsafe || given("-cl-no-signed-zeros"),
                       .assumes_finite = is_unsafe || given("-cl-finite-math-only"),
                       .rearranges = is_unsafe,
                       .has_rough_mad = is_unsafe || given("-cl-mad-enable"),
                       .dividend_exponents = is_unsafe ? kUnsafeExponents : 0,
                       .divisor_exponents = is_unsafe ? kUnsafeExponents : 0};
  if (is_unsafe || given("-cl-denorms-are-zero")) rules.flushed = {Type::F16, Type::F32, Type::F64};
  if (is_unsafe || !given("-cl-fp32-correctly-rounded-divide-sqrt"))
    rules.divided_roughly.push_back(Type::F32);
  return rules;
}

Permission permits(const Formula& formula, const SiteTable& sites, const PrecisionRules& rules,
                   Type type, Pair pair, Bits actual) {
  if (formula.nodes.size() > kMostNodes) return Permission::Unknown;
  return Search(formula, rules, type, pair).run(sites, actual);
}

}  // namespace modcheck
