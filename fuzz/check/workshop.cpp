#include "fuzz/check/workshop.h"

#include <fmt/format.h>

#include "fuzz/worker/supervisor.h"
#include "oracle/errors.h"
#include "oracle/judge.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/function_choice.h"
#include "targets/routine/source_excerpts.h"
#include "targets/run/backend.h"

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

std::vector<Bits> run_on_device(const std::string& device, Program program, size_t count) {
  if (lower_case(trim(device)) == "none") throw Unavailable("--device none");
  program.device = device;
  Supervisor supervisor({.contract = {.type = Type::U32}, .target = {.subject = program}});
  std::vector<Bits> values;
  values.reserve(count);
  for (Bits a = 0; a < count; ++a) values.push_back(supervisor.observe({a, 1}).value.value());
  return values;
}

/// Gives a copy of the job to each overload in each variant. A variant may lack what another has.
std::vector<Job> with_functions(Job job, const std::vector<Variant>& variants) {
  const Request spec = job.spec();
  const Job fresh = job;
  std::vector<Job> jobs;
  for (const Variant& variant : variants) {
    Job failure = fresh;
    attempt(failure.result, spec.all_types, [&] {
      const Type type = spec.types.at(0);
      require_exists(spec.contract.op, type);
      const auto functions = choose_functions(variant.source->functions(), spec.source, type);
      for (const Function* function : functions) {
        Job& own = jobs.emplace_back(fresh);
        own.source = variant.source.get();
        own.function = function;
        if (functions.size() > 1) {
          own.suffix = fmt::format("({}{})", function->type ? function->operand_spelling : "T",
                                   function->shape == Function::Shape::Array ? "*" : "");
        }
        own.suffix += variant.suffix;
      }
    });
    if (failure.failed()) job = failure;
  }
  return jobs.empty() ? std::vector{job} : jobs;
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

const std::vector<Variant>& Workshop::variants(const SourceRequest& request,
                                               const std::string& device) {
  std::unique_lock lock(mutex_);
  const auto open = [this, request, device] {
    return open_variants(request, scratch_.subfolder(), std::bind_front(run_on_device, device));
  };
  const auto [place, is_new] = sources_.try_emplace({request, device});
  if (is_new) place->second = std::async(std::launch::deferred, open).share();
  const std::shared_future<std::vector<Variant>> opened = place->second;
  lock.unlock();
  return opened.get();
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
    target.subject.reset();
    // The formula of an element knows nothing of sizes and launches.
    if (!target.pair_assumption) target.monitor = target.traced = std::nullopt;
    target.why_not_run = target.why_not_run.empty() || target.formula
                             ? "--device none"
                             : "--device none, and " + target.why_not_run;
    return;
  }
  if (target.on_gpu &&
      (wanted.empty() ? !devices(target.on_gpu->backend).empty() : !asks_for_native(wanted))) {
    target.subject = target.on_gpu;
    target.stand_in.clear();
  }
  if (target.subject) {
    target.subject->device = device;
  } else if (!wanted.empty()) {
    throw Unavailable(fmt::format("it cannot run on '{}': {}", device, target.why_not_run));
  }
}

std::vector<Job> Workshop::jobs_on(const Request& spec, const std::string& device) {
  const std::vector<Variant>& opened = variants(spec.source, device);
  std::vector<Type> types = spec.types;
  for (size_t i = 0; spec.types.empty() && i < opened.size(); ++i) {
    const Type type = infer_type(opened[i].source->functions(), spec.source);
    if (!std::ranges::contains(types, type)) types.push_back(type);
  }
  std::vector<Job> jobs;
  for (const Type type : types) {
    for (const std::string& divisor :
         spec.divisors.empty() ? std::vector<std::string>{""} : spec.divisors) {
      Job job = job_for(spec, type, divisor);
      job.result.spec->device = device;
      std::ranges::move(with_functions(std::move(job), opened), std::back_inserter(jobs));
    }
  }
  return jobs;
}

std::vector<Job> Workshop::expand(const Request& spec) {
  Job whole = job_for(spec, std::nullopt, "");
  std::vector<Job> jobs;
  attempt(whole.result, false, [&] {
    const bool everywhere = lower_case(trim(spec.device)) == "all";
    const std::string_view backend =
        everywhere ? variants(spec.source, "").front().source->backend() : "";
    const size_t count = everywhere ? devices(backend).size() : 0;
    if (count == 0) jobs = jobs_on(spec, everywhere ? "" : spec.device);
    for (size_t i = 0; i < count; ++i) {
      const std::string place = fmt::format("{}:{}", backend, i);
      for (Job& job : jobs_on(spec, place)) {
        if (count > 1) job.suffix += " on " + place;
        jobs.push_back(std::move(job));
      }
    }
  });
  return whole.failed() ? std::vector{whole} : jobs;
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

BuiltTarget Workshop::build_target(Job& job) {
  const Request& spec = job.spec();
  Contract contract = spec.contract;
  contract.type = spec.types.at(0);
  if (!spec.divisors.empty()) contract.divisor = parse_divisor(contract.type, spec.divisors[0]);
  Contract of_pair = contract;
  if (job.function->shape != Function::Shape::Scalar) of_pair.assume.clear();
  const Judge rejects_malformed_conditions(of_pair);

  const Function& function = *job.function;
  if (spec.name.empty() && !function.name.empty()) {
    job.result.target = fmt::format("{}:{}", spec.source.path, function.name);
  }
  job.result.target += job.suffix;
  job.result.location = function.location;
  job.result.function = function.name;
  Target target = job.source->build(function, contract, scratch_.subfolder());
  if (auto note = kernel_passed_over(job.source->functions(), function, job.spec().source);
      note && target.platform != Platform::Cpu)
    target.assumes.push_back(std::move(*note));
  return {function.name, job.suffix, contract, std::move(target)};
}

Plan Workshop::make_plan(Job& job) {
  auto [function, variant, contract, target] = build_target(job);
  contract.assume = target.pair_assumption.value_or(contract.assume);
  const Judge rejects_malformed_assumption(contract);
  target.name = job.result.target;
  place(target, job.spec().device);
  return {contract, std::move(target)};
}

}  // namespace modcheck
