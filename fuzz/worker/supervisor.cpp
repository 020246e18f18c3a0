#include "fuzz/worker/supervisor.h"

#include <future>
#include <numeric>

#include "oracle/errors.h"
#include "oracle/judge.h"

namespace modcheck {
namespace {

using Verb = Command::Verb;

/// Each death costs a bisection, and the target is refuted after the first.
constexpr size_t kMaxDeaths = 3;

}  // namespace

Supervisor::Supervisor(Plan plan)
    : plan_(std::move(plan)),
      lease_(plan_.target.subject, [this] { worker_.reset(); }),
      sightings_(plan_.contract.type) {
  ready(worker_);
}

WorkerProcess& Supervisor::ready(Slot& slot) {
  if (slot) return *slot;
  lease_.make_room();
  auto worker = std::make_unique<WorkerProcess>();
  std::unique_lock lock(mutex_);
  const Command open{.verb = Verb::Open, .plan = plan_};
  lock.unlock();
  try {
    const Setup setup = worker->ask(open).setup;
    lock.lock();
    if (setup_.device && !setup.device)
      throw Unavailable("the device was lost: " + setup.why_no_device);
    setup_ = setup;
  } catch (const WorkerDied& death) {
    throw Unavailable(std::string(death.what()) + " while it loads the target");
  }
  slot = std::move(worker);
  return *slot;
}

bool Supervisor::refuted() const {
  return std::ranges::any_of(sightings_.by_cause(), [&](const auto& entry) {
    return !entry.first.is_excused_by(plan_.contract);
  });
}

Failure Supervisor::failure_of(Pair pair, const WorkerDied& death) const {
  Cause cause{death.stop.reason == Stop::Reason::Hang ? Kind::Hang : Kind::Crash, death.stop.reason,
              death.stop.code};
  Judge judge(plan_.contract);
  const Batch batch(plan_.contract.type, std::array{pair});
  for (uint32_t k = 0; k < plan_.contract.known.size() && !cause.known; ++k) {
    if (plan_.contract.known[k].kind == cause.kind && judge.covered_by(k, batch)[0] != 0)
      cause.known = k;
  }
  return {cause, pair};
}

std::optional<Failure> Supervisor::find_killer(std::vector<Pair> suspects) {
  Slot slot;
  while (!suspects.empty() && !interrupted) {
    const auto middle = suspects.begin() + (std::ssize(suspects) + 1) / 2;
    const std::vector<Pair> half(suspects.begin(), middle);
    try {
      ready(slot).ask({.verb = Verb::Examine, .pairs = half});
      suspects.erase(suspects.begin(), middle);
    } catch (const WorkerDied& death) {
      if (half.size() == 1) return failure_of(half[0], death);
      suspects = half;
      slot.reset();
    }
  }
  return std::nullopt;
}

Tally Supervisor::run_one(const Command& command, Slot& slot,
                          const std::function<void(WorkerProcess&, const Reply&)>& watch) {
  while (true) {
    WorkerProcess& worker = ready(slot);
    try {
      watch(worker, {});
      const Reply reply =
          worker.ask(command, [&](const Reply& progress) { watch(worker, progress); });
      watch(worker, reply);
      if (command.verb == Verb::Fuzz) slot.reset();
      return reply.tally;
    } catch (const WorkerDied& death) {
      const Tally partial{.judged = worker.recorder().judged, .skipped = 1};
      const std::optional<Failure> killer = find_killer(worker.last_batch(plan_.contract.type));
      slot.reset();
      const std::scoped_lock lock(mutex_);
      if (!killer) {
        incident_ = std::string(death.what()) + ", and no single pair makes it do so again";
        return partial;
      }
      sightings_.add(*killer);
      plan_.quarantined.push_back(killer->pair);
      if (killer->cause.kind == Kind::Hang || plan_.quarantined.size() >= kMaxDeaths)
        return partial;
    }
  }
}

Tally Supervisor::run(const std::vector<Command>& commands, const EngineLimits& limits) {
  Deadline deadline = limits.deadline;
  const bool in_turn = lease_.is_held();
  std::vector<uint64_t> judged(commands.size());
  std::vector<std::future<Tally>> runs;
  runs.reserve(commands.size());
  for (size_t i = 0; i < commands.size(); ++i) {
    const auto watch = [&, i](WorkerProcess& worker, const Reply& reply) {
      const std::scoped_lock lock(mutex_);
      for (const Sighting& sighting : reply.sightings)
        sightings_.add(sighting.failure, sighting.count);
      if (limits.grace && refuted()) deadline = std::min(deadline, after(*limits.grace));
      worker.recorder().deadline = deadline;
      judged[i] = worker.recorder().judged;
      if ((i == 0 || in_turn) && limits.on_progress)
        limits.on_progress(std::reduce(judged.begin(), judged.end()));
    };
    runs.push_back(std::async(in_turn ? std::launch::deferred : std::launch::async, [&, i, watch] {
      if (in_turn && i > 0 && passed(deadline)) return Tally{};
      Slot own;
      return run_one(commands[i], i == 0 || in_turn ? worker_ : own, watch);
    }));
  }
  Tally total;
  for (std::future<Tally>& run : runs) total += run.get();
  return total;
}

Tally Supervisor::replay(const std::vector<Witness>& witnesses) {
  Tally tally;
  const auto take = [&](const Examined& examined) {
    for (const Failure& failure : examined.failures) record(failure);
    tally += examined.tally;
  };
  std::vector<Pair> pairs;
  for (const Witness& witness : witnesses) {
    if (setup_.layouts) {
      take(examine({witness.pair}, witness.call));
    } else {
      pairs.push_back(witness.pair);
    }
  }
  if (!pairs.empty()) take(examine(pairs));
  return tally;
}

Supervisor::Examined Supervisor::examine(const std::vector<Pair>& pairs,
                                         const std::shared_ptr<const Call>& call) {
  try {
    const Reply reply = ready(worker_).ask(
        {.verb = Verb::Examine, .pairs = pairs, .call = setup_.layouts ? call : nullptr});
    Examined result{.tally = reply.tally};
    for (const Sighting& sighting : reply.sightings) result.failures.push_back(sighting.failure);
    return result;
  } catch (const WorkerDied& death) {
    worker_.reset();
    const std::optional<Failure> killer =
        pairs.size() == 1 ? failure_of(pairs[0], death) : find_killer(pairs);
    if (killer) return {{*killer}, {.judged = 1, .skipped = pairs.size() - 1}};
    incident_ = std::string(death.what()) + ", and no single pair makes it do so again";
    return {.tally = {.skipped = pairs.size()}};
  }
}

std::optional<Failure> Supervisor::shrink(const Failure& failure) {
  if (std::ranges::contains(plan_.quarantined, failure.pair)) return failure;
  try {
    const Reply reply = ready(worker_).ask({.verb = Verb::Shrink, .failure = failure});
    return reply.sightings.empty() ? std::nullopt : std::optional(reply.sightings[0].failure);
  } catch (const WorkerDied&) {
    worker_.reset();
    return failure;
  }
}

Observation Supervisor::observe(Pair pair, const std::shared_ptr<const Call>& call) {
  try {
    return ready(worker_)
        .ask({.verb = Verb::Observe, .pairs = {pair}, .call = call})
        .observations.at(0);
  } catch (const WorkerDied& death) {
    worker_.reset();
    return {.in_backend = death.stop};
  }
}

}  // namespace modcheck
