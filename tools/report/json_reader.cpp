// The inverse of json_report.cpp, for shards' reports and the gate's cache.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>

#include "fuzz/campaign/shards.h"
#include "oracle/errors.h"
#include "tools/report/json_report.h"

namespace modcheck {

namespace {

using Json = nlohmann::ordered_json;

/// A field that is missing or null has its type's default value.
template <class Value = std::string>
Value field(const Json& json, const char* key) {
  return json.contains(key) && !json[key].is_null() ? json[key].get<Value>() : Value{};
}

std::optional<std::string> optional_text(const Json& json, const char* key) {
  return field<Json>(json, key).is_null() ? std::nullopt : std::optional(field(json, key));
}

template <class Read>
auto list_of(const Json& json, const char* key, Read read) {
  std::vector<decltype(read(json))> items;
  for (const Json& item : field<Json>(json, key)) items.push_back(read(item));
  return items;
}

std::vector<NamedValue> named_values(const Json& json, const char* key) {
  std::vector<NamedValue> values;
  const Json object = field<Json>(json, key);
  for (const auto& item : object.items()) values.push_back({item.key(), item.value()});
  return values;
}

Location read_location(const Json& json) {
  static const std::regex kPlace(R"(:(\d{1,9})(?::(\d{1,9}))?$)");
  const std::string text = field(json, "location");
  std::smatch match;
  if (!std::regex_search(text, match, kPlace)) return {text};
  return {match.prefix(), std::stoi(match[1]), match[2].matched ? std::stoi(match[2]) : 0};
}

Finding read_finding(const Json& json) {
  return {.kind = parse<Kind>(field(json, "kind")),
          .cause = field(json, "cause"),
          .location = read_location(json),
          .inputs = named_values(json, "inputs"),
          .expected = optional_text(json, "expected"),
          .actual = optional_text(json, "actual"),
          .bits = named_values(json, "bits"),
          .note = field(json, "note"),
          .side_by_side = named_values(json, "side_by_side"),
          .trace = named_values(json, "trace"),
          .count = field<uint64_t>(json, "count"),
          .saved = field(json, "saved"),
          .whatever_the_inputs = field<bool>(json, "whatever_the_inputs"),
          .cleared_by = field(json, "cleared_by"),
          .precision = field(json, "precision"),
          .layout = named_values(json, "layout"),
          .script = field(json, "script")};
}

KnownStatus read_known(const Json& json) {
  KnownStatus status{
      {parse<Kind>(field(json, "kind")), field(json, "where"), field(json, "reason")}};
  if (!json.at("witness").is_null()) status.witness = read_finding(json["witness"]);
  return status;
}

Result read_result(const Json& json) {
  using Texts = std::vector<std::string>;
  Result result{
      .target = json.at("target"),
      .op = field(json, "op"),
      .type = field(json, "type"),
      .divisor = field(json, "divisor"),
      .location = read_location(json),
      .verdict = parse<Verdict>(field(json, "verdict")),
      .reason = field(json, "reason"),
      .pairs = field<uint64_t>(json, "pairs"),
      .seconds = field<double>(json, "seconds"),
      .engines = list_of(json, "engines",
                         [](const Json& use) {
                           return EngineUse{parse<Engine>(field(use, "engine")), use.at("pairs"),
                                            use.at("seconds")};
                         }),
      .findings = list_of(json, "findings", read_finding),
      .allowed = list_of(json, "allowed", read_finding),
      .known = list_of(json, "known", read_known),
      .exceptional = list_of(json, "exceptional",
                             [](const Json& item) {
                               return ExceptionalCase{item.at("inputs"), item.at("behaviour"),
                                                      item.at("settled")};
                             }),
      .sites = list_of(json, "sites",
                       [](const Json& site) {
                         return AuditedSite{read_location(site), site.at("expression"),
                                            parse<AuditedSite::Status>(field(site, "status")),
                                            field(site, "reason")};
                       }),
      .assumes = field<Texts>(json, "assumes"),
      .ran_on = field(json, "ran_on"),
      .remedy = field(json, "remedy"),
      .function = field(json, "function"),
      .reproducer = field(json, "reproducer"),
      .interrupted = field<bool>(json, "interrupted")};
  for (const Subject subject : {Subject::Rule, Subject::Audit}) {
    if (result.op != name(subject)) continue;
    result.subject = subject;
    result.op.clear();
  }
  if (const Json device = field<Json>(json, "device"); !device.is_null()) {
    result.device = {device.at("backend"), device.at("name"), device.at("driver"), device.at("gpu"),
                     field<Texts>(device, "capabilities")};
  }
  if (const Json shard = field<Json>(json, "shard"); !shard.is_null()) {
    result.shard = parse_shard(field(shard, "part"));
    result.swept = shard.at("swept");
    result.fingerprint = field(shard, "fingerprint");
  }
  if (const Json map = field<Json>(json, "map"); !map.is_null()) {
    result.plane = {field<Texts>(map, "a"), field<Texts>(map, "b"), field<Texts>(map, "rows")};
  }
  return result;
}

}  // namespace

std::vector<Result> read_json_report(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (json.at("format") != kJsonFormat)
      throw InputError("it has a later format: upgrade modcheck");
    if (json.at("results").empty()) throw InputError("it has no results");
    return list_of(json, "results", read_result);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("it is not a whole modcheck report: {}", error.what()));
  }
}

}  // namespace modcheck
