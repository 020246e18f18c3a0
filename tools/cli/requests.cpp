#include "tools/cli/requests.h"

#include <fmt/format.h>
#include <sched.h>

#include "fuzz/campaign/shards.h"
#include "oracle/errors.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

/// The cores that this process may use, which a batch scheduler may have narrowed.
unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

unsigned parse_jobs(const std::string& text) {
  constexpr Bits kMost = 4096;
  const Bits jobs = parse_value(Type::U64, text);
  if (jobs < 1 || jobs > kMost) throw InputError(fmt::format("--jobs takes 1 to {}", kMost));
  return jobs;
}

Settings settings_of(const Arguments& arguments) {
  Settings settings;
  for (const Option& option : all_options()) {
    if (!option.is_in(arguments.command) || option.set == nullptr) continue;
    const Words words =
        option.form == Option::Form::Flags ? arguments.trailing : arguments.words(option.key);
    if (!words.empty()) option.set(settings, words);
  }
  return settings;
}

}  // namespace

Request common_request(const Arguments& arguments) {
  Request request = settings_of(arguments).request;
  request.source.expression.clear();
  return request;
}

std::vector<Request> requests_of(const Arguments& arguments, const Words& paths) {
  const Request common = common_request(arguments);
  std::vector<Request> specs;
  for (const std::string& path : paths) {
    SourceRequest& source = specs.emplace_back(common).source;
    // A report names a target `FILE:FUNCTION`, so that works here too.
    const size_t colon = std::filesystem::exists(path) ? std::string::npos : path.find(':');
    const bool names_function =
        colon != std::string::npos && std::filesystem::exists(path.substr(0, colon));
    source.path = names_function ? path.substr(0, colon) : path;
    if (names_function) source.function = path.substr(colon + 1);
  }
  for (const std::string& expression : arguments.words("cxx")) {
    SourceRequest& source = specs.emplace_back(common).source;
    source.expression = expression;
    source.function.clear();
  }
  if (specs.empty())
    throw InputError("there is nothing to check: give a file, or --cxx 'EXPRESSION'");
  return specs;
}

void reject_target_options(const Arguments& arguments, std::string_view why) {
  for (const Option& option : all_options()) {
    if (!option.is_in(Place::Reproducer) || option.key == "python") continue;
    if (arguments.has(option.key))
      throw InputError(fmt::format("--{} would have no effect: {}", option.key, why));
    if (option.form == Option::Form::Flags && !arguments.trailing.empty())
      throw InputError(fmt::format("the flags after `--` would have no effect: {}", why));
  }
}

CheckOptions options_of(const Arguments& arguments) {
  CheckOptions options = settings_of(arguments).effort;
  options.jobs = arguments.has("jobs") ? parse_jobs(arguments.text("jobs")) : usable_cores();
  options.maps_plane = arguments.has("html") || arguments.has("shard");
  options.query_folder = arguments.text("emit-smt");
  if (arguments.has("shard")) options.shard = parse_shard(arguments.text("shard"));
  return options;
}

}  // namespace modcheck
