#include "fuzz/check/workshop.h"

#include <fmt/format.h>

#include "fuzz/worker/worker_process.h"
#include "oracle/errors.h"
#include "oracle/judge.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/function_choice.h"
#include "targets/lifting/source_excerpts.h"

namespace modcheck {
namespace {

Job job_for(const Request& spec, std::optional<Type> type, const std::string& divisor) {
  const SourceRequest& source = spec.source;
  Result result{.target = spec.name.empty() ? source.label() : spec.name,
                .op = std::string(name(spec.contract.op)),
                .type = type ? std::string(name(*type)) : "",
                .divisor = divisor,
                .location = {source.path},
                .spec = spec};
  if (type) result.spec->types = {*type};
  result.spec->divisors.assign(divisor.empty() ? 0 : 1, divisor);
  return {result};
}

Bits parse_divisor(Type type, const std::string& text) {
  try {
    return parse_value(type, text);
  } catch (const InputError& error) {
    throw UnsupportedType(std::string("--divisor: ") + error.what());
  }
}

}  // namespace

void in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  std::atomic<size_t> next{0};
  const auto drain = [&] {
    for (size_t i = next++; i < count; i = next++) work(i);
  };
  std::vector<std::future<void>> helpers;
  for (size_t i = 1; i < std::min<size_t>(threads, count); ++i)
    helpers.push_back(std::async(std::launch::async, drain));
  drain();
  for (std::future<void>& helper : helpers) helper.get();
}

const Source& Workshop::source(const SourceRequest& request) {
  std::unique_lock lock(mutex_);
  const auto open = [this, request] { return open_source(request, scratch_.subfolder()); };
  const auto [place, is_new] = sources_.try_emplace(request);
  if (is_new) place->second = std::async(std::launch::deferred, open).share();
  const std::shared_future<std::unique_ptr<Source>> opened = place->second;
  lock.unlock();
  return *opened.get();
}

const std::vector<Device>& Workshop::devices(std::string_view backend) {
  const std::scoped_lock lock(mutex_);
  const auto [place, is_new] = devices_.try_emplace(std::string(backend));
  if (is_new)
    place->second =
        WorkerProcess().ask({.verb = Command::Verb::ListDevices, .backend = place->first}).devices;
  return place->second;
}

void Workshop::place(Target& target, const std::string& device) {
  const std::string wanted = lower_case(trim(device));
  if (wanted == "none") {
    target.subject = target.monitor = target.traced = std::nullopt;
    target.why_not_run = "--device none";
    return;
  }
  if (target.on_gpu &&
      (wanted.empty() ? !devices(target.on_gpu->backend).empty() : !wanted.starts_with("cpu"))) {
    target.subject = target.on_gpu;
    target.stand_in.clear();
  }
  if (target.subject) {
    target.subject->device = device;
  } else if (!wanted.empty()) {
    throw Unavailable(fmt::format("it cannot run on '{}': {}", device, target.why_not_run));
  }
}

std::vector<Job> Workshop::expand(const Request& spec) {
  Job whole = job_for(spec, std::nullopt, "");
  std::vector<Type> types = spec.types;
  std::vector<std::string> places;
  const bool everywhere = lower_case(trim(spec.device)) == "all";
  attempt(whole.result, false, [&] {
    const Source& opened = source(spec.source);
    while (everywhere && places.size() < devices(opened.backend()).size())
      places.push_back(fmt::format("{}:{}", opened.backend(), places.size()));
    if (types.empty()) types = {infer_type(opened.functions(), spec.source)};
  });
  if (whole.failed()) return {whole};
  if (places.empty()) places = {everywhere ? "" : spec.device};
  std::vector<Job> jobs;
  for (const Type type : types) {
    for (const std::string& divisor :
         spec.divisors.empty() ? std::vector<std::string>{""} : spec.divisors) {
      for (const std::string& place : places) {
        Job& job = jobs.emplace_back(job_for(spec, type, divisor));
        job.result.spec->device = place;
        if (places.size() > 1) job.suffix = " on " + place;
      }
    }
  }
  return jobs;
}

std::vector<Job> Workshop::expand(const std::vector<Request>& specs, unsigned threads) {
  std::vector<std::vector<Job>> groups(specs.size());
  in_parallel(specs.size(), threads, [&](size_t i) { groups[i] = expand(specs[i]); });
  std::vector<Job> jobs;
  for (std::vector<Job>& group : groups) std::ranges::move(group, std::back_inserter(jobs));
  return jobs;
}

void Workshop::build(Job& job) {
  if (job.failed() || job.plan) return;
  attempt(job.result, job.spec().all_types, [&] { job.plan = make_plan(job); });
}

Plan Workshop::make_plan(Job& job) {
  const Request& spec = job.spec();
  Contract contract = spec.contract;
  contract.type = spec.types.at(0);
  require_exists(contract.op, contract.type);
  if (!spec.divisors.empty()) contract.divisor = parse_divisor(contract.type, spec.divisors[0]);
  const Judge rejects_malformed_conditions(contract);

  const Source& opened = source(spec.source);
  const Function& function = choose_function(opened.functions(), spec.source, contract.type);
  if (spec.name.empty() && !function.name.empty()) {
    job.result.target = fmt::format("{}:{}", spec.source.path, function.name);
  }
  job.result.target += job.suffix;
  job.result.location = function.location;
  job.result.function = function.name;
  Target target = opened.build(function, contract, scratch_.subfolder());
  target.name = job.result.target;
  place(target, spec.device);
  return {contract, std::move(target)};
}

}  // namespace modcheck
