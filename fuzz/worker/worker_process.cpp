#include "fuzz/worker/worker_process.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "oracle/errors.h"
#include "targets/run/backend.h"

namespace modcheck {
namespace {

/// The worker catches a native hang itself. These catch a device, or a driver's compiler.
constexpr double kSecondsPerBatch = 30;
constexpr double kSecondsToOpen = 300;

}  // namespace

std::string describe_stop(Stop stop) {
  switch (stop.reason) {
    case Stop::Reason::Signal: {
      const char* signal = sigabbrev_np(static_cast<int>(stop.code));
      return signal == nullptr ? "dies of a signal" : fmt::format("traps with SIG{}", signal);
    }
    case Stop::Reason::Exit:
      return fmt::format("exits with status {}", static_cast<int>(stop.code));
    case Stop::Reason::Exception: return "throws an exception";
    case Stop::Reason::Raised: return "raises an exception, or gives no array like its operands";
    case Stop::Reason::Overrun: return "writes outside its result";
    case Stop::Reason::Unwritten: return "leaves an element unwritten";
    case Stop::Reason::WhenEmpty: return "fails or writes when n is 0";
    case Stop::Reason::Hang: return "does not return";
    default: return "was not run";
  }
}

WorkerDied::WorkerDied(Stop how)
    : std::runtime_error("the worker " + describe_stop(how)), stop(how) {}

WorkerProcess::WorkerProcess()
    : seconds_per_batch_(kSecondsPerBatch),
      memory_(memfd_create("modcheck-recorder", MFD_CLOEXEC)) {
  if (ftruncate(memory_.get(), sizeof(Recorder)) != 0)
    throw Unavailable("cannot share memory with a worker");
  recorder_ = new (map_recorder(memory_.get())) Recorder;
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  channel_.emplace(ends[0]);
  const Descriptor theirs(ends[1]);
  child_.emplace(
      std::vector<std::string>{beside_executable("modcheck-worker")},
      std::map<int, int>{{kChannelDescriptor, theirs.get()}, {kRecorderDescriptor, memory_.get()}});
}

WorkerProcess::~WorkerProcess() { munmap(recorder_, sizeof(Recorder)); }

void WorkerProcess::died(bool hung) {
  const int status = child_.value().finish();
  if (hung) throw WorkerDied({.reason = Stop::Reason::Hang});
  throw WorkerDied(stop_of(status));
}

Reply WorkerProcess::ask(const Command& command, const std::function<void(const Reply&)>& watch) {
  const int channel = channel_.value().get();
  recorder_->judged = 0;
  recorder_->size = 0;
  if (!send_message(channel, encode(command))) died(false);
  uint64_t batches = recorder_->batches;

  if (command.plan && command.plan->target.subject &&
      backend_named(command.plan->target.subject->backend).host == Backend::Host::Interpreter)
    seconds_per_batch_ = kSecondsToOpen;
  Deadline stall = after(command.plan ? kSecondsToOpen : seconds_per_batch_);
  while (true) {
    Reply reply{Reply::Status::Progress};
    pollfd waiting{.fd = channel, .events = POLLIN};
    if (poll(&waiting, 1, 100) > 0) {
      const std::optional<std::string> message = receive_message(channel);
      if (!message) died(false);
      reply = decode<Reply>(*message);
    }
    switch (reply.status) {
      case Reply::Status::Done: return reply;
      case Reply::Status::BadInput: throw InputError(reply.error);
      case Reply::Status::UnsupportedType: throw UnsupportedType(reply.error);
      case Reply::Status::Unavailable: throw Unavailable(reply.error);
      case Reply::Status::Progress: break;
    }
    if (watch) watch(reply);
    if (interrupted) recorder_->deadline = Clock::now();
    if (std::exchange(batches, recorder_->batches) != batches) stall = after(seconds_per_batch_);
    if (Clock::now() > stall) died(true);
  }
}

std::vector<Pair> WorkerProcess::last_batch(Type type) const {
  Batch batch(type);
  batch.resize(std::min(recorder_->size, Recorder::kCapacity));
  std::copy_n(recorder_->a.data(), batch.size() * byte_size(type), batch.a.data());
  std::copy_n(recorder_->b.data(), batch.size() * byte_size(type), batch.b.data());
  return batch.pairs();
}

}  // namespace modcheck
