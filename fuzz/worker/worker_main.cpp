// The process that runs target code. It links neither LLVM nor Z3, and obeys one parent.

#include <fmt/format.h>
#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <set>
#include <thread>

#include "fuzz/engines/call_shrinker.h"
#include "fuzz/engines/harness.h"
#include "fuzz/engines/layouts.h"
#include "fuzz/engines/shrinker.h"
#include "fuzz/engines/sweep.h"
#include "fuzz/worker/protocol.h"
#include "oracle/errors.h"

extern "C" int LLVMFuzzerRunDriver(int* argc, char*** argv,
                                   int (*callback)(const uint8_t*, size_t));

namespace modcheck {
namespace {

/// Past these, an engine gives up on a target that is refuted already: each one costs real time.
constexpr uint64_t kMaxHangs = 6;
constexpr uint64_t kMaxTraps = 200'000;

void send(const Reply& reply) {
  if (!send_message(kChannelDescriptor, encode(reply))) _exit(1);
}

/// Turns an exception into a reply.
template <class Work>
Reply attempt(Work work) {
  try {
    return work();
  } catch (const UnsupportedType& error) {
    return {Reply::Status::UnsupportedType, error.what()};
  } catch (const InputError& error) {
    return {Reply::Status::BadInput, error.what()};
  } catch (const std::exception& error) {
    return {Reply::Status::Unavailable, error.what()};
  }
}

/// One run of one engine: examines its batches, and groups their failures.
class EngineRun {
 public:
  EngineRun(const Command& command, Examiner& examiner, Recorder& recorder)
      : examiner_(examiner), recorder_(recorder), sightings_(examiner.plan().contract.type) {
    if (const auto& layouts = examiner.setup().layouts)
      arranger_.emplace(*layouts, command.verb == Command::Verb::Edges, command.seed);
  }

  bool take(Batch& batch) {
    return arranger_ ? arranger_->arrange(batch, [this](Batch& call) { return examine(call); })
                     : examine(batch);
  }

  BatchSink sink() {
    return [this](Batch& batch) { return take(batch); };
  }

  Reply reply() const {
    Reply result{.tally = examiner_.tally};
    for (const auto& entry : sightings_.by_cause()) result.sightings.push_back(entry.second);
    return result;
  }

 private:
  bool examine(Batch& batch) {
    examiner_.limits.deadline = recorder_.deadline;
    for (const Failure& failure : examiner_.examine(batch)) {
      hangs_ += failure.cause.kind == Kind::Hang ? 1 : 0;
      traps_ += failure.cause.kind == Kind::Crash && !failure.cause.site() ? 1 : 0;
      if (sightings_.add(failure))
        send({.status = Reply::Status::Progress, .sightings = {{failure}}});
    }
    recorder_.judged = examiner_.tally.judged;
    return !passed(recorder_.deadline) && hangs_ < kMaxHangs && traps_ < kMaxTraps;
  }

  Examiner& examiner_;
  Recorder& recorder_;
  Sightings sightings_;
  std::optional<Arranger> arranger_;
  uint64_t hangs_ = 0;
  uint64_t traps_ = 0;
};

/// libFuzzer's driver never returns, so the reply is sent from inside its callback.
[[noreturn]] void fuzz(const Command& command, Examiner& examiner, EngineRun& run) {
  static std::function<int(std::span<const uint8_t>)> test_input;
  Harness harness({&examiner.plan(), 1}, examiner.batch_size());
  harness.run_first(command.inputs);
  test_input = [&](std::span<const uint8_t> bytes) {
    Batch* batch = harness.expand(bytes);
    if (batch == nullptr) return -1;
    const Reply outcome = attempt([&] {
      return run.take(*batch) && ++examiner.tally.inputs != command.runs
                 ? Reply{Reply::Status::Progress}
                 : run.reply();
    });
    if (outcome.status == Reply::Status::Progress) return 0;
    send(outcome);
    _exit(0);
  };
  // A seed of 0 would make libFuzzer pick its own. The guard, not libFuzzer, handles faults.
  std::vector<std::string> words{"modcheck-worker",
                                 fmt::format("-seed={}", command.seed % INT32_MAX + 1),
                                 fmt::format("-max_len={}", FuzzInput::kMaxSize),
                                 "-use_value_profile=1",
                                 "-verbosity=0",
                                 "-print_funcs=0",
                                 "-timeout=0",
                                 "-rss_limit_mb=0",
                                 "-reload=0",
                                 "-detect_leaks=0",
                                 "-report_slow_units=100000"};
  for (const char* signal :
       {"segv", "bus", "abrt", "ill", "fpe", "trap", "int", "term", "xfsz", "usr1", "usr2"}) {
    words.push_back(fmt::format("-handle_{}=0", signal));
  }
  if (!command.corpus.empty()) words.push_back(command.corpus);
  std::vector<char*> arguments;
  arguments.reserve(words.size());
  for (std::string& word : words) arguments.push_back(word.data());
  int count = static_cast<int>(arguments.size());
  char** values = arguments.data();
  _exit(LLVMFuzzerRunDriver(
      &count, &values, [](const uint8_t* data, size_t size) { return test_input({data, size}); }));
}

/// The failures of one batch share their call, which is sent once for each cause.
std::vector<Sighting> one_by_one(std::span<const Failure> failures) {
  std::vector<Sighting> sightings;
  std::set<Cause> causes;
  for (const Failure& failure : failures) {
    sightings.push_back({failure, 1});
    if (!causes.insert(failure.cause).second) sightings.back().failure.call.reset();
  }
  return sightings;
}

class Worker {
 public:
  Reply obey(const Command& command) {
    if (command.verb == Command::Verb::ListDevices)
      return {.devices = list_devices(command.backend)};
    if (command.plan) return open(*command.plan);
    Examiner& examiner = examiner_.value();
    examiner.tally = {};
    examiner.monitor_period = command.monitor_period;
    const Plan& plan = examiner.plan();
    EngineRun run(command, examiner, recorder_);
    Reply reply;
    switch (command.verb) {
      case Command::Verb::Edges:
        run_edges(plan, command.seed, examiner.batch_size(), run.sink());
        return run.reply();
      case Command::Verb::Sweep:
        run_sweep(plan.contract, command.shard, command.part, examiner.batch_size(), run.sink());
        return run.reply();
      case Command::Verb::Fuzz: fuzz(command, examiner, run);
      case Command::Verb::Examine:
        examiner.limits = {};
        reply.sightings = one_by_one(command.call ? examiner.examine(*command.call)
                                                  : examiner.examine(command.pairs));
        reply.tally = examiner.tally;
        return reply;
      case Command::Verb::Shrink:
        if (const auto simplest = (examiner.setup().layouts ? shrink_call : shrink)(
                examiner, command.failure.value()))
          reply.sightings.push_back({*simplest});
        return reply;
      default:
        for (const Pair pair : command.pairs)
          reply.observations.push_back(examiner.observe({pair, command.call}));
        return reply;
    }
  }

 private:
  Reply open(const Plan& plan) {
    Examiner& examiner = examiner_.emplace(plan);
    examiner.before_run = [this](const Batch& batch) {
      recorder_.size = std::min(batch.size(), Recorder::kCapacity);
      std::copy_n(batch.a.data(), recorder_.size * byte_size(batch.type()), recorder_.a.data());
      std::copy_n(batch.b.data(), recorder_.size * byte_size(batch.type()), recorder_.b.data());
      ++recorder_.batches;
    };
    return {.setup = examiner.setup()};
  }

  Recorder& recorder_ = *map_recorder(kRecorderDescriptor);
  std::optional<Examiner> examiner_;
};

/// Even a target that has hung a driver must not outlive the parent.
void end_with_parent() {
  pollfd channel{.fd = kChannelDescriptor, .events = POLLRDHUP};
  while (poll(&channel, 1, -1) < 0) {
  }
  kill(-getpid(), SIGKILL);
  _exit(1);
}

int serve() {
  const rlimit no_core_files{};
  setrlimit(RLIMIT_CORE, &no_core_files);
  std::thread(end_with_parent).detach();
  Worker worker;
  while (const std::optional<std::string> message = receive_message(kChannelDescriptor)) {
    send(attempt([&] { return worker.obey(decode<Command>(*message)); }));
  }
  _exit(0);
}

}  // namespace
}  // namespace modcheck

int main() {
  try {
    return modcheck::serve();
  } catch (const std::exception&) {
    std::fputs("modcheck starts this program itself.\n", stderr);
    return 2;
  }
}
