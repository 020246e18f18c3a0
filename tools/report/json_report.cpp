#include "tools/report/json_report.h"

#include <nlohmann/json.hpp>

namespace modcheck {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(const std::optional<std::string>& text) { return text ? Json(*text) : Json(); }

Json object_of(const std::vector<NamedValue>& values) {
  Json object = Json::object();
  for (const auto& [name, value] : values) object[name] = value;
  return object;
}

template <class Item, class Convert>
Json array_of(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push_back(convert(item));
  return array;
}

Json json_of_device(const Device& device) {
  return {{"backend", device.backend},
          {"name", device.name},
          {"driver", device.driver},
          {"gpu", device.is_gpu},
          {"capabilities", device.capabilities}};
}

Json json_of_finding(const Finding& finding) {
  Json json{{"kind", name(finding.kind)},
            {"cause", finding.cause},
            {"inputs", object_of(finding.inputs)},
            {"expected", or_null(finding.expected)},
            {"actual", or_null(finding.actual)},
            {"bits", object_of(finding.bits)},
            {"location", or_null(finding.location.text())},
            {"count", finding.count}};
  if (!finding.note.empty()) json["note"] = finding.note;
  if (!finding.side_by_side.empty()) json["side_by_side"] = object_of(finding.side_by_side);
  if (!finding.trace.empty()) json["trace"] = object_of(finding.trace);
  if (finding.whatever_the_inputs) json["whatever_the_inputs"] = true;
  if (!finding.cleared_by.empty()) json["cleared_by"] = finding.cleared_by;
  if (!finding.precision.empty()) json["precision"] = finding.precision;
  if (!finding.layout.empty()) json["layout"] = object_of(finding.layout);
  if (!finding.script.empty()) json["script"] = finding.script;
  if (!finding.saved.empty()) json["saved"] = finding.saved;
  return json;
}

Json json_of_known(const KnownStatus& status) {
  return {{"kind", name(status.known.kind)},
          {"where", or_null(status.known.where)},
          {"reason", status.known.reason},
          {"witness", status.witness ? json_of_finding(*status.witness) : Json()}};
}

Json json_of_result(const Result& result) {
  Json json{{"target", result.target},
            {"op", or_null(result.operation())},
            {"type", or_null(result.type)},
            {"verdict", name(result.verdict)},
            {"reason", or_null(result.reason)},
            {"location", or_null(result.location.text())},
            {"pairs", result.pairs},
            {"seconds", result.seconds},
            {"findings", array_of(result.findings, json_of_finding)},
            {"allowed", array_of(result.allowed, json_of_finding)},
            {"known", array_of(result.known, json_of_known)},
            {"exceptional", array_of(result.exceptional,
                                     [](const ExceptionalCase& item) {
                                       return Json{{"inputs", item.inputs},
                                                   {"behaviour", item.behaviour},
                                                   {"settled", item.settled}};
                                     })},
            {"assumes", result.assumes},
            {"device", result.device ? json_of_device(*result.device) : Json()},
            {"ran_on", or_null(result.ran_on)},
            {"engines", array_of(result.engines, [](const EngineUse& use) {
               return Json{
                   {"engine", name(use.engine)}, {"pairs", use.pairs}, {"seconds", use.seconds}};
             })}};
  for (Json& finding : json["findings"]) {
    if (result.device) finding["device"] = result.device->name + ", " + result.device->driver;
  }
  if (result.subject == Subject::Audit) {
    json["sites"] = array_of(result.sites, [](const AuditedSite& site) {
      return Json{{"location", site.location.text()},
                  {"expression", site.expression},
                  {"status", name(site.status)},
                  {"reason", or_null(site.reason)}};
    });
  }
  if (!result.function.empty()) json["function"] = result.function;
  if (result.cached) json["cached"] = true;
  if (result.interrupted) json["interrupted"] = true;
  if (result.shard.count > 1)
    json["shard"] = {{"part", result.shard.text()},
                     {"swept", result.swept},
                     {"fingerprint", result.fingerprint}};
  if (result.plane)
    json["map"] = {{"a", result.plane->a}, {"b", result.plane->b}, {"rows", result.plane->rows}};
  if (!result.divisor.empty()) json["divisor"] = result.divisor;
  if (!result.remedy.empty()) json["remedy"] = result.remedy;
  if (!result.reproducer.empty()) json["reproducer"] = result.reproducer;
  return json;
}

std::string document(const char* key, Json items) {
  const Json json{{"format", kJsonFormat}, {key, std::move(items)}};
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace

std::string json_report(const std::vector<Result>& results) {
  return document("results", array_of(results, json_of_result));
}

std::string json_devices(const std::vector<Device>& devices) {
  return document("devices", array_of(devices, json_of_device));
}

}  // namespace modcheck
