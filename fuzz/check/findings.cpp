#include "fuzz/check/findings.h"

#include <fmt/format.h>

#include "fuzz/worker/worker_process.h"
#include "oracle/formula/precision.h"
#include "oracle/judge.h"
#include "oracle/reference.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/run/backend.h"

namespace modcheck {
namespace {

std::string other_convention(const Contract& contract, const Failure& failure) {
  for (const Operation op : all_of<Operation>()) {
    if (op != contract.op && is_remainder(op) == is_remainder(contract.op) &&
        exists_at(op, contract.type) &&
        reference(op, contract.type, failure.pair) == failure.actual) {
      return fmt::format("the result of {}, not {}", name(op), name(contract.op));
    }
  }
  return "the quotient is rounded toward zero";
}

std::string cause_of(const Plan& plan, const Failure& failure) {
  const Cause& cause = failure.cause;
  if (const auto site = cause.site()) return plan.target.sites[*site].cause;
  if (cause.reason != Stop::Reason::Skipped)
    return "the target " + describe_stop({0, cause.reason, cause.code});
  switch (cause.kind) {
    case Kind::ZeroSign: return "a zero of the wrong sign";
    case Kind::SubnormalFlush: return "a subnormal is treated as zero";
    case Kind::LargeQuotient: return "a large quotient is one integer off";
    case Kind::WrongSign: return other_convention(plan.contract, failure);
    default: return "a wrong result";
  }
}

std::string note_on(const Plan& plan, const Failure& failure, const Observation& seen) {
  const bool is_loose = plan.target.formula && plan.target.formula->contains(Op::Loose);
  if (failure.cause.blame == Blame::Backend) {
    return is_loose
               ? "exact arithmetic gives the right value here, but the platform does not promise it"
               : "the source is right here: the compiler or the device is wrong";
  }
  if (failure.cause.blame == Blame::SourceAlone) {
    return "this is what the source means: the backend happened to give the right value";
  }
  if (failure.cause.site() && seen.in_backend && plan.target.stand_in.empty()) {
    return "here it " + describe_stop(*seen.in_backend);
  }
  return seen.error;
}

/// The launch as it was, with all that the layout left open.
std::vector<std::string> add_launch(const LaunchPlan& plan, const Failure& failure,
                                    Finding& finding) {
  const Call& call = *failure.call;
  const PlannedLaunch planned = plan_launch(plan, call.layout, call.pairs.size());
  std::vector<Setting> settings = planned.settings;
  std::ranges::copy_if(
      call.layout.launch, std::back_inserter(settings), [&](const Setting& setting) {
        return !failure.is_deduced && std::ranges::contains(plan.place_names, setting.name);
      });
  std::vector<NamedValue> values;
  values.reserve(settings.size());
  for (const auto& [name, type, bits] : settings)
    values.push_back({name, format_value(type, bits)});
  finding.layout = {{"size", std::to_string(planned.size)}};
  finding.layout.append_range(values);
  std::vector<std::string> parts;
  if (!values.empty()) parts.push_back("with " + assignments(values));
  if (failure.index || failure.is_deduced) {
    finding.layout.push_back(
        {"element", std::to_string(call.layout.element + failure.index.value_or(0))});
    parts.push_back(fmt::format("at element {} of {}", finding.layout.back().value, planned.size));
  }
  if (const std::optional<Setting>& likely = plan.likely_block;
      likely && !std::ranges::contains(settings, *likely))
    finding.note +=
        fmt::format("{}if every launch has {} threads in a block, add --constant {}={}",
                    finding.note.empty() ? "" : "; ", likely->bits, likely->name, likely->bits);
  return parts;
}

void add_layout(const Plan& plan, const Failure& failure, Finding& finding) {
  const Type type = plan.contract.type;
  const auto& [layout, pairs, is_right_when_shorter] = *failure.call;
  const size_t length = pairs.size();
  finding.layout = {{"length", std::to_string(length)},
                    {"offset", std::to_string(layout.offset)},
                    {"stride", std::to_string(layout.stride)},
                    {"divisor", std::string(name(layout.divisor))}};
  const std::optional<Program>& kernel = plan.target.launch;
  std::vector<std::string> parts =
      kernel ? add_launch(kernel->plan, failure, finding) : std::vector<std::string>{};
  if (!kernel && is_right_when_shorter)
    parts.push_back(fmt::format("right at length {}, wrong at {}", length - 1, length));
  if (!kernel && !is_right_when_shorter && length > 1)
    parts.push_back(fmt::format("at length {}", length));
  if (layout.offset * byte_size(type) % Layout::kAlignment > 0)
    parts.push_back(fmt::format("{} bytes past a 64-byte boundary",
                                layout.offset * byte_size(type) % Layout::kAlignment));
  if (layout.stride != 1) parts.push_back(fmt::format("with stride {}", layout.stride));
  if (layout.divisor != DivisorForm::Array)
    parts.push_back(fmt::format("with a {} divisor", name(layout.divisor)));
  const auto differs = [&](Pair pair) { return pair != failure.pair; };
  if (const auto other = std::ranges::find_if(pairs, differs); other != pairs.end()) {
    const auto more = std::ranges::count_if(pairs, differs) - 1;
    parts.push_back(fmt::format("with a = {}, b = {} at index {}{}", format_value(type, other->a),
                                format_value(type, other->b), other - pairs.begin(),
                                more > 0 ? fmt::format(" and {} more other pairs", more) : ""));
  }
  if (!parts.empty())
    finding.note = join(parts, ", ") + (finding.note.empty() ? "" : "; " + finding.note);
}

/// Says whether the shader or the driver is to blame for a device's wrong float.
void add_precision(const Supervisor& supervisor, const Failure& failure, Finding& finding) {
  const Plan& plan = supervisor.plan();
  const Target& target = plan.target;
  if (!target.subject || !backend_named(target.subject->backend).has_devices()) return;
  if (!target.formula || !target.formula->has_floats() || !failure.actual ||
      failure.cause.blame == Blame::SourceAlone)
    return;
  const std::optional<PrecisionRules> rules =
      precision_of(target.platform, target.subject->flags, supervisor.setup().device);
  if (!rules) return;
  const Permission permission = permits(*target.formula, target.sites, *rules, plan.contract.type,
                                        failure.pair, *failure.actual);
  constexpr std::array kVerdicts{"permit this result: change the code",
                                 "forbid this result: suspect the driver",
                                 "may permit this result: they leave too much open to tell"};
  finding.precision = name(permission);
  finding.note = fmt::format(
      "{}{}'s precision rules {}",
      failure.cause.blame == Blame::Backend ? "exact arithmetic is right here, and " : "",
      promises_of(target.platform).title, kVerdicts[static_cast<size_t>(permission)]);
}

}  // namespace

Finding describe_failure(Supervisor& supervisor, const Failure& failure) {
  const Plan& plan = supervisor.plan();
  const bool tells_more =
      failure.cause.kind == Kind::Undefined || failure.cause.reason == Stop::Reason::Raised;
  const Observation seen =
      tells_more ? supervisor.observe(failure.pair, failure.call) : Observation{};
  const Type type = plan.contract.type;
  const std::optional<SiteId> site = failure.cause.site();
  Finding finding{.kind = failure.cause.kind,
                  .cause = cause_of(plan, failure),
                  .location = site ? plan.target.sites[*site].location : plan.target.location,
                  .note = note_on(plan, failure, seen),
                  .failure = failure};
  const auto show = [&](const char* label,
                        std::optional<Bits> value) -> std::optional<std::string> {
    if (!value) return std::nullopt;
    finding.bits.push_back({label, format_bits(type, *value)});
    return format_value(type, *value);
  };
  for (const auto& [label, value] : {std::pair{"a", failure.pair.a}, {"b", failure.pair.b}}) {
    finding.inputs.push_back({label, show(label, value).value_or("")});
  }
  finding.expected = show("expected", Judge(plan.contract).expected(failure.pair));
  finding.actual =
      show("actual", failure.cause.kind == Kind::Undefined ? seen.value : failure.actual);
  add_precision(supervisor, failure, finding);
  if (failure.call) add_layout(plan, failure, finding);
  return finding;
}

std::string describe_outcome(const Plan& plan, const Observation& seen) {
  const std::optional<Stop> stop = seen.in_source ? seen.in_source : seen.in_backend;
  std::string value = seen.value ? format_value(plan.contract.type, *seen.value) : "";
  if (!stop) return value;
  if (stop->reason == Stop::Reason::Raised)
    return "raises " + seen.error.substr(0, seen.error.find_first_of(":\n"));
  if (stop->reason != Stop::Reason::Site) return describe_stop(*stop);
  const Hazard hazard = plan.target.sites[stop->code].hazard;
  if (hazard == Hazard::Unmodelled) return seen.value ? value : "unknown";
  const std::string_view kind = name(kind_of(hazard));
  return seen.value ? fmt::format("{} ({})", value, kind) : std::string(kind);
}

std::string describe_behaviour(const Plan& plan, const Observation& seen) {
  if (seen.in_source && seen.in_source->reason == Stop::Reason::Site) {
    const Hazard hazard = plan.target.sites[seen.in_source->code].hazard;
    if (hazard == Hazard::UnfitResult) return "gives no one value of the type";
    if (hazard != Hazard::Unmodelled) return hazard == Hazard::Abort ? "aborts" : "is undefined";
  }
  return (seen.value ? "returns " : "") + describe_outcome(plan, seen);
}

std::string describe_setup(const Plan& plan, const Setup& setup) {
  if (!setup.device) {
    return fmt::format("{}: {}",
                       plan.target.monitor ? "ran on the CPU from its IR" : "the formula alone",
                       setup.why_no_device);
  }
  if (!plan.target.stand_in.empty())
    return "ran on the CPU from device IR: " + plan.target.stand_in;
  return backend_named(setup.device->backend).is_native() ? "" : "ran on " + setup.device->name;
}

}  // namespace modcheck
