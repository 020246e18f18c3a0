#include "fuzz/check/plane.h"

#include <cmath>
#include <map>

#include "oracle/judge.h"
#include "oracle/value.h"

namespace modcheck {

namespace {

constexpr int kSteps = 40;

/// Sizes grow geometrically from 0 to the type's largest, with either sign.
std::vector<Bits> axis(Type type, const std::vector<Finding>& findings, Bits Pair::* operand) {
  const Bits top = is_float(type)    ? infinity(type)
                   : is_signed(type) ? sign_bit(type)
                                     : all_ones(type);
  std::vector<Bits> sizes{0, 1, 2, 3, top - 1, top};
  const int steps = is_signed(type) || is_float(type) ? kSteps : 2 * kSteps;
  for (int i = 1; i < steps; ++i) {
    const double part = static_cast<double>(i) / steps;
    const auto whole = static_cast<double>(top);
    sizes.push_back(
        static_cast<Bits>(is_float(type) ? whole * part * 0.9973 : std::pow(whole, part)));
  }
  std::map<__int128, Bits> ordered;
  const auto add = [&](Bits bits) {
    const __int128 size = magnitude(type, bits);
    ordered[is_negative(type, bits) ? -size - 1 : size] = bits;
  };
  for (const Bits size : sizes) {
    add(size);
    if (is_signed(type) || is_float(type)) add(negated(type, size));
  }
  for (const Finding& finding : findings) add(finding.failure.value().pair.*operand);
  std::vector<Bits> values;
  values.reserve(ordered.size());
  for (const auto& entry : ordered) values.push_back(entry.second);
  return values;
}

}  // namespace

std::optional<Plane> map_plane(Supervisor& supervisor, const std::vector<Finding>& findings) {
  const Contract& contract = supervisor.plan().contract;
  if (std::ranges::count(findings, Kind::Hang, &Finding::kind) > 0 ||
      !supervisor.plan().quarantined.empty()) {
    return std::nullopt;
  }
  const std::vector<Bits> across = axis(contract.type, findings, &Pair::a);
  const std::vector<Bits> down =
      contract.divisor ? std::vector{*contract.divisor} : axis(contract.type, findings, &Pair::b);
  Plane plane;
  std::vector<Pair> pairs;
  for (const Bits a : across) plane.a.push_back(format_value(contract.type, a));
  for (const Bits b : down) {
    plane.b.push_back(format_value(contract.type, b));
    plane.rows.emplace_back(across.size(), Plane::kRight);
    for (const Bits a : across) pairs.push_back({a, b});
  }
  Judge judge(contract);
  for (const uint32_t i : judge.outside_domain(Batch(contract.type, pairs))) {
    plane.rows[i / across.size()][i % across.size()] = Plane::kOutside;
  }
  for (const Failure& failure : supervisor.examine(pairs).failures) {
    const auto row = std::ranges::find(down, failure.pair.b);
    const auto column = std::ranges::find(across, failure.pair.a);
    if (row == down.end() || column == across.end()) continue;
    plane.rows[row - down.begin()][column - across.begin()] = Plane::mark(failure.cause.kind);
  }
  return plane;
}

}  // namespace modcheck
