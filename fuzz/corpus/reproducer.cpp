#include "fuzz/corpus/reproducer.h"

#include <fmt/format.h>

#include <boost/crc.hpp>

#include "fuzz/check/versions.h"
#include "fuzz/corpus/call_file.h"
#include "fuzz/request/identity.h"
#include "fuzz/request/request_file.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/run/backend.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

constexpr auto kExtension = ".repro";

const std::vector<std::string_view>& finding_keys() {
  static const std::vector<std::string_view> kKeys{"kind",   "cause",    "location",
                                                   "inputs", "expected", "actual"};
  return kKeys;
}

const std::vector<std::string_view>& recording_keys() {
  static const std::vector<std::string_view> kKeys{"device", "driver", "modcheck", "llvm", "z3"};
  return kKeys;
}

std::vector<NamedValue> read_notes(const TomlTable& top, std::string_view name,
                                   const std::vector<std::string_view>& keys) {
  std::vector<NamedValue> notes;
  if (!top.has(name)) return notes;
  const TomlTable table = top.table(name, keys);
  for (const std::string_view key : keys) {
    if (const auto value = table.text(key)) notes.push_back({std::string(key), *value});
  }
  return notes;
}

std::string write_notes(std::string_view name, const std::vector<NamedValue>& notes) {
  std::string text = fmt::format("\n[{}]\n", name);
  for (const auto& [key, value] : notes) text += toml_line(key, value);
  return text;
}

/// A fault of the device recurs only on such a device, so its absence must not look like a fix.
std::string device_to_ask_for(const Result& result, const Finding& finding) {
  const std::string& asked = result.spec.value().device;
  const std::optional<Device>& device = result.device;
  if (!device || !backend_named(device->backend).has_devices() || finding.kind == Kind::Undefined)
    return asked == "none" ? asked : "";
  if (device->is_gpu && finding.failure.value().cause.blame == Blame::Backend) return device->name;
  return asked.empty() ? device->backend : asked;
}

}  // namespace

Reproducer read_reproducer(const fs::path& file) {
  const toml::table document = parse_toml(file);
  const std::optional<int> format = document["format"].value<int>();
  if (format != Reproducer::kFormat) {
    throw InputError(
        format ? fmt::format("{} has format {}, and this release reads {}: upgrade modcheck",
                             file.string(), *format, Reproducer::kFormat)
               : fmt::format("{} is not a reproducer: it has no `format` number", file.string()));
  }
  const TomlTable top(document, file,
                      {"format", "target", "finding", "recorded_with", "layout", "operands"});
  const TomlTable target = top.table("target", keys_of(Place::Reproducer));
  Reproducer reproducer{.file = file,
                        .spec = read_settings(target, Place::Reproducer).request,
                        .finding = read_notes(top, "finding", finding_keys()),
                        .recorded_with = read_notes(top, "recorded_with", recording_keys())};
  if (reproducer.spec.types.size() != 1 || reproducer.spec.divisors.size() > 1) {
    target.fail("type", "a reproducer has exactly one type, and at most one divisor");
  }
  reproducer.build = identity({reproducer.spec}, Option::Level::Build);
  const Type storage = integer_type(width(reproducer.spec.types[0]), false).value();
  const TomlTable operands = top.table("operands", {"a", "b"});
  for (const auto& [key, bits] :
       {std::pair{"a", &reproducer.witness.pair.a}, {"b", &reproducer.witness.pair.b}}) {
    const std::string text = operands.required_text(key);
    operands.at(key, [&, into = bits] { *into = parse_value(storage, text); });
  }
  if (top.has("layout"))
    reproducer.witness.call = std::make_shared<const Call>(
        read_call(top, reproducer.spec.types[0], reproducer.witness.pair));
  return reproducer;
}

Reproducer make_reproducer(const Result& result, const Finding& finding) {
  Reproducer reproducer{.spec = result.spec.value(),
                        .witness = {finding.failure.value().pair, finding.failure->call}};
  // Another checkout has its interpreter elsewhere.
  reproducer.spec.source.python.clear();
  reproducer.spec.device = device_to_ask_for(result, finding);
  if (reproducer.spec.source.function.empty()) reproducer.spec.source.function = result.function;
  Location location = finding.location;
  location.file = fs::path(location.file).filename();
  reproducer.finding = {{"kind", std::string(name(finding.kind))},
                        {"cause", finding.cause},
                        {"location", location.text()},
                        {"inputs", assignments(finding.inputs)}};
  if (finding.expected) reproducer.finding.push_back({"expected", *finding.expected});
  if (finding.actual) reproducer.finding.push_back({"actual", *finding.actual});
  if (result.device)
    reproducer.recorded_with = {{"device", result.device->name}, {"driver", result.device->driver}};
  std::ranges::copy(tool_versions(), std::back_inserter(reproducer.recorded_with));
  return reproducer;
}

fs::path save_reproducer(const Reproducer& reproducer, const fs::path& folder) {
  const Request& spec = reproducer.spec;
  const Type type = spec.types.at(0);

  const std::string target = "\n[target]\n" + write_settings({spec}, Place::Reproducer, folder);
  // The operands come last, so that a file that is cut short cannot be read.
  const Witness& witness = reproducer.witness;
  const std::string operands = (witness.call ? write_call(*witness.call, type, witness.pair) : "") +
                               "\n[operands]\n" +
                               toml_line("a", format_bits(type, reproducer.witness.pair.a)) +
                               toml_line("b", format_bits(type, reproducer.witness.pair.b));
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> checksum;
  for (const std::string& part : {target, operands})
    checksum.process_bytes(part.data(), part.size());

  const std::string kind = reproducer.finding.empty() ? "" : reproducer.finding[0].value;
  fs::path file = folder / fmt::format("{}-{}-{}-{:012x}{}", spec.stem(), name(type),
                                       file_stem(kind), checksum.checksum() >> 16, kExtension);
  if (!fs::exists(file)) {
    write_file(file,
               fmt::format("# Replay with `modcheck repro FILE`.\nformat = {}\n{}{}{}{}",
                           Reproducer::kFormat, target, write_notes("finding", reproducer.finding),
                           write_notes("recorded_with", reproducer.recorded_with), operands),
               Durability::OnDisk);
  }
  return file;
}

bool is_reproducer(const fs::path& file) {
  return lower_case(file.extension().string()) == kExtension;
}

std::vector<fs::path> find_reproducers(const fs::path& folder) {
  std::vector<fs::path> files = files_under(folder);
  std::erase_if(files, std::not_fn(is_reproducer));
  return files;
}

}  // namespace modcheck
