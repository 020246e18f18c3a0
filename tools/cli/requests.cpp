#include "tools/cli/requests.h"

#include <fmt/format.h>
#include <sched.h>

#include "fuzz/campaign/shards.h"
#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {
namespace {

/// The cores that this process may use, which a batch scheduler may have narrowed.
unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace

std::vector<Request> specs_of(const Arguments& arguments,
                                 const std::vector<std::string>& paths) {
  const std::vector<std::string>& assumptions = arguments.assumptions;
  Request common{
      .source = {.flags = arguments.trailing,
                 .bindings = arguments.bindings,
                 .constants = arguments.constants,
                 .compiler = arguments.compiler,
                 .python = arguments.python},
      .contract = {.op = operation_of(arguments),
                   .assume = assumptions.size() > 1 ? "(" + join(assumptions, ") and (") + ")"
                                                    : join(assumptions, ""),
                   .exceptional = parse<Exceptional>(arguments.exceptional),
                   .env = parse<Env>(arguments.env)},
      .divisors = arguments.divisors,
      .device = arguments.device};
  common.set_types(arguments.types);
  common.set_allowed(arguments.allowed);
  std::vector<Request> specs;
  for (const std::string& path : paths) {
    SourceRequest& source = specs.emplace_back(common).source;
    // A report names a target `FILE:FUNCTION`, so that works here too.
    const size_t colon = std::filesystem::exists(path) ? std::string::npos : path.find(':');
    const bool names_function =
        colon != std::string::npos && std::filesystem::exists(path.substr(0, colon));
    source.path = names_function ? path.substr(0, colon) : path;
    source.function = names_function ? path.substr(colon + 1) : arguments.function;
  }
  for (const std::string& expression : arguments.expressions)
    specs.emplace_back(common).source.expression = expression;
  if (specs.empty())
    throw InputError("there is nothing to check: give a file, or --cxx 'EXPRESSION'");
  return specs;
}

Operation operation_of(const Arguments& arguments) {
  return arguments.op.empty() ? Operation::FloorMod : parse<Operation>(arguments.op);
}

CheckOptions options_of(const Arguments& arguments) {
  CheckOptions options{.require_complete = parse_requirement(arguments.require),
                       .seed = arguments.seed.value_or(0),
                       .jobs = arguments.jobs > 0 ? arguments.jobs : usable_cores(),
                       .maps_plane = !arguments.html.empty() || !arguments.shard.empty(),
                       .query_folder = arguments.query_folder};
  if (!arguments.shard.empty()) options.shard = parse_shard(arguments.shard);
  for (const std::string& engine : arguments.engines)
    options.engines.push_back(parse<Engine>(engine));
  if (!arguments.time.empty()) options.seconds = parse_duration(arguments.time);
  return options;
}

}  // namespace modcheck
