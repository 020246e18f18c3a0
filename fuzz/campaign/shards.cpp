#include "fuzz/campaign/shards.h"

#include <fmt/format.h>

#include <map>
#include <regex>
#include <set>

#include "fuzz/check/verdict.h"
#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/run/backend.h"

namespace modcheck {

namespace {

void merge_findings(std::vector<Finding>& all, const std::vector<Finding>& more) {
  for (const Finding& finding : more) {
    const auto same = std::ranges::find_if(all, [&](const Finding& other) {
      return std::tie(other.kind, other.cause, other.location) ==
             std::tie(finding.kind, finding.cause, finding.location);
    });
    if (same == all.end()) {
      all.push_back(finding);
    } else {
      same->count += finding.count;
    }
  }
}

/// Why these are not all the parts of one job, if they are not.
std::string why_partial(const std::vector<const Result*>& parts) {
  const Result& first = *parts.front();
  std::set<uint32_t> present;
  for (const Result* part : parts) {
    if (part->shard.count != first.shard.count || part->fingerprint != first.fingerprint) {
      return "the shards checked different code or contracts, or split the work differently";
    }
    present.insert(part->shard.index);
  }
  constexpr size_t kMostNamed = 20;
  std::vector<std::string> missing;
  for (uint32_t i = 1; i <= first.shard.count && missing.size() < kMostNamed; ++i) {
    const Shard shard{i % first.shard.count, first.shard.count};
    if (!present.contains(shard.index))
      missing.push_back(shard.text() + (shard.index == 0 ? fmt::format(" (or 0/{})", i) : ""));
  }
  const size_t count = first.shard.count - present.size();
  if (count == 0) return {};
  return fmt::format("{} of {} shards {} missing: {}", count, first.shard.count,
                     count == 1 ? "is" : "are", join(missing, ", "));
}

/// A device's driver compiles the code, so parts of a sweep add up only on one kind of device.
std::string compiled_for(const Result& result) {
  if (!result.device) return {};
  return result.device->name +
         (backend_named(result.device->backend).is_native() ? "" : result.device->driver);
}

/// Whole reports have no fingerprint, so one's proof may be of other code than another's test.
const Result* weakest_pass(const std::vector<const Result*>& parts) {
  return std::ranges::max(parts, {}, &Result::verdict);
}

Result merge_parts(const std::vector<const Result*>& parts) {
  // The gravest verdict leads. An inconclusive shard that swept its part only lacked the others.
  const auto gravity = [](const Result* part) {
    if (part->verdict == Verdict::Inconclusive) return part->swept ? 1 : 3;
    return part->verdict == Verdict::Error     ? 5
           : part->verdict == Verdict::Refuted ? 4
           : part->verdict == Verdict::Proved  ? 2
                                               : 0;
  };
  const Result* lead = std::ranges::max(parts, {}, gravity);
  if (lead->passes() && lead->fingerprint.empty()) lead = weakest_pass(parts);
  Result merged = *lead;
  std::set<uint32_t> counted{lead->shard.index};
  for (const Result* part : parts) {
    if (part == lead) continue;
    merge_findings(merged.findings, part->findings);
    merge_findings(merged.allowed, part->allowed);
    for (size_t i = 0; i < std::min(merged.known.size(), part->known.size()); ++i) {
      if (!merged.known[i].witness) merged.known[i].witness = part->known[i].witness;
    }
    // A shard that was run twice saw the same pairs twice.
    if (!counted.insert(part->shard.index).second) continue;
    merged.pairs += part->pairs;
    merged.seconds += part->seconds;
    for (const EngineUse& use : part->engines) merged.add_use(use);
  }
  merged.swept = std::ranges::all_of(parts, &Result::swept);
  merged.shard = {};
  if (const std::string reason = why_partial(parts); !reason.empty()) {
    merged.swept = false;
    if (gravity(lead) < 5) merged.reason = reason;
    if (gravity(lead) < 4) merged.verdict = Verdict::Inconclusive;
  } else if (merged.swept && gravity(lead) < 2) {
    merged.swept = std::ranges::all_of(
        parts, [&](const Result* part) { return compiled_for(*part) == compiled_for(*lead); });
    decide({.is_exhausted = merged.swept,
            .shortfall = "the shards swept on different devices or drivers"},
           merged);
  }
  const auto stopped = std::ranges::find_if(parts, &Result::interrupted);
  if (stopped != parts.end()) {
    const std::string others = why_partial(parts);
    const Shard shard = (*stopped)->shard;
    merged.mark_interrupted((shard.count > 1 ? "shard " + shard.text() + ": " : "") +
                            (*stopped)->reason + (others.empty() ? "" : "; " + others));
  }
  return merged;
}

/// Two targets of a manifest may differ only in what a report does not show, such as their flags.
/// They are told apart where each has all its shards.
std::vector<std::vector<const Result*>> split_by_code(const std::vector<const Result*>& parts) {
  std::vector<std::vector<const Result*>> builds;
  for (const Result* part : parts) {
    const auto same = std::ranges::find(
        builds, part->fingerprint, [](const auto& build) { return build.front()->fingerprint; });
    (same == builds.end() ? builds.emplace_back() : *same).push_back(part);
  }
  const auto is_whole = [](const auto& build) { return why_partial(build).empty(); };
  if (std::ranges::all_of(builds, is_whole)) return builds;
  return {parts};
}

}  // namespace

Shard parse_shard(std::string_view text) {
  static const std::regex kShard(R"(\s*(\d{1,6})\s*/\s*(\d{1,6})\s*)");
  std::cmatch match;
  if (text.size() < 100 && std::regex_match(text.begin(), text.end(), match, kShard)) {
    const uint32_t number = std::stoul(match[1]);
    const uint32_t count = std::stoul(match[2]);
    if (count > 0 && number <= count) return {number % count, count};
  }
  throw InputError(
      fmt::format("'{}' is not a shard: write I/N, such as 3/8, with I from 1 to N", text));
}

std::vector<Result> merge_results(const std::vector<Result>& results) {
  std::map<std::array<std::string, 6>, size_t> places;
  std::vector<std::vector<const Result*>> groups;
  for (const Result& result : results) {
    const auto [place, is_new] =
        places.try_emplace({result.target, result.operation(), result.type, result.divisor,
                            join(result.assumes, "\n"), result.reproducer},
                           groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&result);
  }
  std::vector<Result> merged;
  for (const std::vector<const Result*>& group : groups)
    std::ranges::transform(split_by_code(group), std::back_inserter(merged), merge_parts);
  return merged;
}

}  // namespace modcheck
