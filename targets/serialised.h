// How a target travels: to a worker, in a harness's folder, and in a pack.
#pragma once

#include <nlohmann/json.hpp>

#include "oracle/contract.h"
#include "targets/target.h"

namespace nlohmann {

template <class T>
struct adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::optional<T>& value) {
    if (!in.is_null()) value = in.get<T>();
  }
};

template <class T>
struct adl_serializer<std::shared_ptr<const T>> {
  static void to_json(json& out, const std::shared_ptr<const T>& value) {
    if (value) out = *value;
  }
  static void from_json(const json& in, std::shared_ptr<const T>& value) {
    if (!in.is_null()) value = std::make_shared<const T>(in.get<T>());
  }
};

template <>
struct adl_serializer<modcheck::BigInt> {
  static void to_json(json& out, const modcheck::BigInt& value) { out = value.get_str(); }
  static void from_json(const json& in, modcheck::BigInt& value) { value = in.get<std::string>(); }
};

}  // namespace nlohmann

#define FIELDS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

namespace modcheck {

FIELDS(Setting, name, type, bits)
FIELDS(LaunchPlan::Variable, setting, slot, sets_size, is_derived, choices)
FIELDS(Node, op, from, to, width, args, index)
FIELDS(Formula, nodes, constants, outputs)
FIELDS(Location, file, line, column)
FIELDS(Site, hazard, cause, location)
FIELDS(SiteTable, sites)
FIELDS(KnownFinding, kind, where, reason)
FIELDS(Contract, op, type, assume, allowed, exceptional, env, divisor, known)
FIELDS(Argument, form, size, set, binding)
FIELDS(Parameter, name, other_names, type, is_array, argument, offset)
FIELDS(KernelInterface, arguments, parameters, specialisations, shared_bytes, has_barriers)
FIELDS(Binding, a, b, out, spares)
FIELDS(LaunchPlan, binding, variables, rules, place_names, likely_block)
FIELDS(Program, backend, artefact, entry, device, flags, form, interface, plan, is_checked)
// All but what only the process that built it can use: the kernel's model, and the dependencies.
FIELDS(Target, name, language, location, platform, subject, on_gpu, monitor, traced, stand_in,
       why_not_run, formula, pair_assumption, why_no_formula, sites, open_bits_site, needs, assumes,
       doubt, why_never_exhausted, has_one_rounding)

}  // namespace modcheck
