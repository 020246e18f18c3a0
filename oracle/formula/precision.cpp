#include "oracle/formula/precision.h"

#include <cmath>
#include <set>

#include "oracle/formula/semantics.h"
#include "oracle/formula/terms.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

constexpr size_t kMostSteps = 300'000;
constexpr int kDivisionUlps = 3;

Bits flushed(Type type, Bits x) {
  return magnitude(type, x) < smallest_normal(type) ? x & sign_bit(type) : x;
}

/// Tries every choice, depth first.
class Search {
 public:
  Search(const Formula& formula, PrecisionRules rules, Type type, Pair pair, Bits actual)
      : formula_(formula),
        is_vulkan_(rules == PrecisionRules::Vulkan),
        type_(type),
        pair_(pair),
        actual_(actual),
        values_(formula.nodes.size()) {}

  Permission run() {
    return reaches(0)            ? Permission::Permitted
           : steps_ > kMostSteps ? Permission::Unknown
                                 : Permission::Forbidden;
  }

 private:
  BigInt value_of(const Node& node, const std::array<BigInt, 3>& operands) const {
    BigInt value;
    compute<BigInt>(node, formula_.nodes[node.args[0]].width,
                    {&operands[0], &operands[1], &operands[2]}, &value, 1);
    return value;
  }

  std::array<BigInt, 3> operands_of(const Node& node) const {
    return {values_[node.args[0]], values_[node.args[1]], values_[node.args[2]]};
  }

  bool reaches(size_t first) {
    for (size_t i = first; i < values_.size(); ++i) {
      const Node& node = formula_.nodes[i];
      if (++steps_ > kMostSteps) return false;
      if (node.op == Op::Input) {
        values_[i] = node.index == 0 ? pair_.a : pair_.b;
      } else if (node.op == Op::Constant) {
        values_[i] = formula_.constants[node.index];
      } else if (node.op != Op::Loose) {
        values_[i] = value_of(node, operands_of(node));
      } else {
        if (is_unconstrained(node.args[0])) return true;
        return std::ranges::any_of(choices(node.args[0]), [&](Bits choice) {
          values_[i] = choice;
          return reaches(i + 1);
        });
      }
    }
    return same_value(type_, values_[formula_.outputs[0]].get_ui(), actual_);
  }

  bool is_unconstrained(Ref ref) const {
    const Node& node = formula_.nodes[ref];
    if (!is_vulkan_ || !is_float_op(node.op) || !is_float(node.from)) return false;
    const auto is_special = [](Type type, const BigInt& x) {
      return is_float(type) && magnitude(type, x.get_ui()) >= infinity(type);
    };
    if (is_special(node.to, values_[ref])) return true;
    for (int k = 0; k < arity(node.op); ++k) {
      if (is_special(node.from, values_[node.args[k]])) return true;
    }
    const int limit = max_exponent(node.from == Type::F64 ? Type::F32 : node.from) - 1;
    const double divisor = std::fabs(to_double(node.from, values_[node.args[1]].get_ui()));
    return node.op == Op::FDiv &&
           (divisor < std::ldexp(1, -limit) || divisor > std::ldexp(1, limit));
  }

  /// The product that an operand of an addition is, with its sign.
  std::optional<std::array<BigInt, 2>> factors(Ref ref, Type type) const {
    const Node& node = formula_.nodes[ref];
    if (node.op == Op::FMul) return std::array{values_[node.args[0]], values_[node.args[1]]};
    const bool negates = node.op == Op::Xor && values_[node.args[1]] == sign_bit(type);
    auto inner = node.op == Op::Loose || negates ? factors(node.args[0], type) : std::nullopt;
    if (inner && negates) (*inner)[0] ^= BigInt(sign_bit(type));
    return inner;
  }

  std::set<Bits> choices(Ref ref) const {
    const Node& node = formula_.nodes[ref];
    std::set<Bits> all{values_[ref].get_ui()};
    if (!is_float_op(node.op)) return all;
    std::array<BigInt, 3> operands = operands_of(node);
    for (int k = 0; node.op == Op::FAdd && k < 2; ++k) {
      const auto product = factors(node.args[k], node.from);
      Node fused = node;
      fused.op = Op::FMulAdd;
      if (product)
        all.insert(value_of(fused, {(*product)[0], (*product)[1], operands[1 - k]}).get_ui());
    }
    if (is_vulkan_ && is_float(node.from)) {
      for (BigInt& operand : operands) operand = flushed(node.from, operand.get_ui());
      all.insert(value_of(node, operands).get_ui());
    }
    const Type type = node.to;
    if (!is_float(type)) return all;
    const int ulps = node.op == Op::FDiv ? kDivisionUlps : is_vulkan_ && rounds(ref) ? 1 : 0;
    for (const Bits centre : std::set(all)) {
      for (int step = -ulps; step <= ulps; ++step) {
        const Bits near = (centre + step) & all_ones(type);
        if (is_nan(type, near) || is_nan(type, centre)) continue;
        all.insert(near);
        if (is_vulkan_ && magnitude(type, near) < smallest_normal(type))
          all.insert({0, sign_bit(type)});
      }
    }
    return all;
  }

  /// False where the exact result is representable.
  bool rounds(Ref ref) const {
    const Node& node = formula_.nodes[ref];
    if (node.op >= Op::FFloor && node.op <= Op::FRoundAway) return false;
    if (node.op != Op::FAdd && node.op != Op::FMul) return true;
    const auto exact = [&](Ref part) {
      return mpq_class(to_double(node.from, values_[part].get_ui()));
    };
    const mpq_class x = exact(node.args[0]);
    const mpq_class y = exact(node.args[1]);
    return (node.op == Op::FAdd ? mpq_class(x + y) : mpq_class(x * y)) != exact(ref);
  }

  const Formula& formula_;
  bool is_vulkan_;
  Type type_;
  Pair pair_;
  Bits actual_;
  std::vector<BigInt> values_;
  size_t steps_ = 0;
};

/// Under OpenCL only the product is marked, but it is the sum that fuses.
Formula with_loose_sums(const Formula& formula, Type type) {
  Builder builder;
  const Term a = builder.input(type);
  const auto loosen = [](Term term) {
    return term.node().op == Op::FAdd ? apply(Op::Loose, term) : term;
  };
  return builder.extract({builder.import(formula, {a, builder.input(type)}, loosen)[0]});
}

}  // namespace

Permission permits(const Formula& formula, PrecisionRules rules, Type type, Pair pair,
                   Bits actual) {
  return Search(with_loose_sums(formula, type), rules, type, pair, actual).run();
}

}  // namespace modcheck
