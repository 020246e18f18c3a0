#include "targets/kernel/binding.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {

namespace {

class Binder {
 public:
  Binder(const KernelModel& survey, const SiteTable& sites)
      : survey_(survey), sites_(sites), parameters_(survey.signature.interface.parameters) {}

  Binding bind(const SourceRequest& request) {
    std::array<std::optional<uint32_t>, 3> roles;
    for (const auto& [role, text] : read_assignments(request.bindings, "--bind"))
      roles[index_of_name(role, std::array{"a", "b", "out"}, "operand of --bind")] = named(text);
    auto& [a, b, out] = roles;
    const bool names_result = out.has_value();
    if (!out) out = result();
    // A kernel may read the result back, so that array is an operand only if one is still wanted.
    for (const bool in_place : {false, true}) {
      for (const uint32_t array : survey_.arrays_read) {
        if ((array == out) != in_place || array == a || array == b) continue;
        if (!a) {
          a = array;
        } else if (!b && !(in_place && survey_.contract.divisor)) {
          b = array;
        }
      }
    }
    if (!a) fail("does not read one array and write another");
    if (request.bindings.empty() && b && *b < *a) std::swap(a, b);
    if (!b && !survey_.contract.divisor) {
      throw InputError(
          fmt::format("{} reads only one array: give its divisor with --divisor, or name the "
                      "parameter that holds it, as in --bind b=NAME.{}",
                      survey_.signature.label, listing()));
    }
    if (a == b) fail("has one parameter bound to both a and b");
    if (!parameters_[*a].is_array || !parameters_[*out].is_array)
      fail("must have arrays for a and out");

    Binding binding{*a, b, *out};
    for (const uint32_t array : survey_.arrays_read) {
      if (!std::ranges::contains(roles, array))
        fail(fmt::format("reads a third array, `{}`", parameters_[array].name));
    }
    for (const uint32_t array : survey_.arrays_written) {
      if (names_result && !std::ranges::contains(roles, array)) binding.spares.push_back(array);
    }
    for (const std::optional<uint32_t> role : roles) {
      if (role) require_type(*role);
    }
    for (const uint32_t spare : binding.spares) require_type(spare);
    return binding;
  }

 private:
  std::string listing() const {
    std::string text = " Its parameters:";
    for (uint32_t i = 0; i < parameters_.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      if (survey_.signature.details[i].length_unit != 0) continue;
      text += fmt::format(
          "\n  {}  {}{}{}{}{}", parameter.other_names.empty() ? "" : parameter.other_names[0],
          survey_.signature.details[i].is_typed ? fmt::format("{} ", name(parameter.type)) : "",
          parameter.name, parameter.is_array ? "[]" : "",
          survey_.arrays_read.contains(i) ? ", read" : "",
          survey_.arrays_written.contains(i) ? ", written" : "");
    }
    return text;
  }

  std::string where_it_stops() const {
    const auto gap = std::ranges::find(sites_.sites, Hazard::Unmodelled, &Site::hazard);
    if (gap != sites_.sites.end())
      return fmt::format(", as far as it can be followed: it {} ({})", gap->cause,
                         gap->location.text());
    for (const Check& check : survey_.checks) {
      const SiteId site = check.site.constant().value_or(0).get_ui();
      if (site != 0)
        return fmt::format(" before it fails: {} ({})", sites_[site].cause,
                           sites_[site].location.text());
    }
    return {};
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format(
        "{} {}{}. `check` takes a kernel like out[i] = f(a[i], b[i]): name its parameters as in "
        "--bind a=0,b=1,out=2.{}",
        survey_.signature.label, cause, where_it_stops(), listing()));
  }

  uint32_t named(const std::string& text) const {
    // An array comes first, since a uniform buffer's members share its binding.
    for (const bool is_array : {true, false}) {
      for (uint32_t i = 0; i < parameters_.size(); ++i) {
        const Parameter& parameter = parameters_[i];
        if (parameter.is_array == is_array && survey_.signature.details[i].length_unit == 0 &&
            (parameter.name == text || std::ranges::contains(parameter.other_names, text)))
          return i;
      }
    }
    fail(fmt::format("has no array or number '{}'", text));
  }

  uint32_t result() const {
    std::vector<uint32_t> written(std::from_range, survey_.arrays_written);
    const auto is_read = [&](uint32_t array) { return survey_.arrays_read.contains(array); };
    if (!std::ranges::all_of(written, is_read)) std::erase_if(written, is_read);
    if (written.empty()) fail("does not read one array and write another");
    if (written.size() > 1) fail("writes several arrays");
    return written[0];
  }

  void require_type(uint32_t role) const {
    const Parameter& parameter = parameters_[role];
    const Type type = survey_.contract.type;
    if (survey_.signature.details[role].is_typed
            ? !survey_.signature.holds(parameter, type)
            : !parameter.is_array && width(parameter.type) != width(type)) {
      throw UnsupportedType(
          fmt::format("{} cannot be checked at {}: `{}` has another type. The operands and the "
                      "result must all have the one that --type names.{}",
                      survey_.signature.label, name(type), parameter.name, listing()));
    }
  }

  const KernelModel& survey_;
  const SiteTable& sites_;
  const std::vector<Parameter>& parameters_;
};

}  // namespace

Binding bind_arrays(const KernelModel& survey, const SourceRequest& request,
                    const SiteTable& sites) {
  return Binder(survey, sites).bind(request);
}

std::map<uint32_t, Bits> pinned_slots(const KernelSignature& signature,
                                      const SourceRequest& request) {
  const Slots slots(signature);
  std::map<uint32_t, Bits> pinned;
  for (size_t i = 0; i < 3; ++i) {
    if (!signature.has_launch) pinned[slots.grid(i)] = pinned[slots.block(i)] = 1;
    if (signature.block) pinned[slots.block(i)] = (*signature.block)[i];
  }
  for (const auto& [name, text] : read_assignments(request.constants, "--constant")) {
    const std::optional<uint32_t> slot = slots.find(name);
    if (!slot)
      throw InputError(fmt::format("{} has no constant '{}'. It has: {}", signature.label, name,
                                   slots.listing()));
    const Bits bits = parse_constant(slots.type(*slot), name, text);
    if (pinned.try_emplace(*slot, bits).first->second != bits)
      throw InputError(fmt::format("--constant {}={} contradicts {}, where it is {}", name, text,
                                   signature.label, pinned[*slot]));
    const uint32_t most = *slot < slots.grid(0) ? KernelModel::kMostThreadsInBlock
                                                : promises_of(signature.platform).most_blocks;
    if (*slot >= slots.block(0) && (bits == 0 || bits > most))
      throw InputError(fmt::format("--constant {} must be from 1 to {}", name, most));
  }
  return pinned;
}

}  // namespace modcheck
