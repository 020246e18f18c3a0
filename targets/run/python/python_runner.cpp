#include "targets/run/python/python_runner.h"

#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>

#include "oracle/errors.h"
#include "targets/process/child.h"
#include "targets/run/array_runner.h"
#include "targets/run/python/python_text.h"

namespace modcheck {

namespace {

constexpr char kWorker[] = {
#embed "targets/run/python/worker.py"
    , 0};

/// Of each shared array. Pages that are never touched cost nothing.
constexpr size_t kArrayBytes = (Call::kLongest + 1024) * sizeof(Bits);
constexpr double kSecondsToImport = 240;
/// A call may compile something first.
constexpr double kSecondsPerCall = 60;
constexpr double kSecondsAfterAHang = 1;

class PythonRunner : public ArrayRunner {
 public:
  PythonRunner(Program program, Type type)
      : program_(std::move(program)),
        type_(type),
        memory_(memfd_create("modcheck-arrays", MFD_CLOEXEC)) {
    if (!program_.device.empty() && program_.device != "cpu")
      throw InputError(
          "a Python target picks its own device: give the adapter its name after `--`, as in `-- "
          "cuda`");
    void* shared =
        ftruncate(memory_.get(), 3 * kArrayBytes) == 0
            ? mmap(nullptr, 3 * kArrayBytes, PROT_READ | PROT_WRITE, MAP_SHARED, memory_.get(), 0)
            : MAP_FAILED;
    if (shared == MAP_FAILED) throw Unavailable("cannot share memory with Python");
    arrays_ = static_cast<std::byte*>(shared);
    start();
  }

  Device device() const override {
    return {.backend = "python",
            .name = description_,
            .driver = "Python",
            .capabilities = {offers('e') ? kPairByPair : "arrays"}};
  }
  size_t batch_size() const override { return offers('e') ? 1 << 14 : Call::kLongest; }
  std::string last_error() const override { return last_error_; }

  std::optional<LayoutSupport> layouts() const override {
    return LayoutSupport{.strides = offers('s'),
                         .reversal = offers('r'),
                         .scalar_divisor = offers('z'),
                         .constant_divisor = offers('c'),
                         .has_slow_calls = true};
  }

 private:
  bool offers(char layout) const { return offers_.contains(layout); }

  void start() {
    std::array<int, 2> ends{-1, -1};
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data());
    channel_.emplace(ends[0]);
    std::optional<Descriptor> theirs(std::in_place, ends[1]);
    try {
      child_.emplace(
          std::vector<std::string>{program_.flags.at(0), "-B", "-c", kWorker, program_.artefact,
                                   program_.entry, numpy_name(type_), std::to_string(kArrayBytes)},
          std::map<int, int>{{3, theirs->get()}, {4, memory_.get()}});
    } catch (const Unavailable& error) {
      throw InputError(fmt::format("{}. Name the interpreter with --python", error.what()));
    }
    theirs.reset();
    const std::string hello = receive(kSecondsToImport).value_or("");
    if (hello.starts_with('U'))
      throw UnsupportedType(
          fmt::format("the target does not take {}: {}", name(type_), hello.substr(1)));
    if (!hello.starts_with('R')) {
      throw InputError(fmt::format(
          "{} cannot load the target: {}. Fix that, or name another interpreter with --python",
          program_.flags[0], hello.empty() ? "it ended without a word" : hello.substr(1)));
    }
    const size_t line = hello.find('\n');
    offers_ = hello.substr(1, line - 1);
    description_ = hello.substr(line + 1);
  }

  /// Empty once Python has ended, and nothing if it does not answer in time.
  std::optional<std::string> receive(double seconds) {
    const Deadline deadline = after(seconds);
    pollfd waiting{.fd = channel_.value().get(), .events = POLLIN};
    while (poll(&waiting, 1, 1000) <= 0) {
      if (passed(deadline)) return std::nullopt;
    }
    const ssize_t size = recv(waiting.fd, message_.data(), message_.size(), 0);
    return std::string(message_.data(), std::max<ssize_t>(size, 0));
  }

  std::optional<Stop> call(const Batch& batch, Column& out, const RunLimits& limits) override {
    if (batch.size() > Call::kLongest)
      throw InputError(fmt::format("a call may have at most {} elements", Call::kLongest));
    if (!child_) start();
    const Layout& layout = batch.layout;
    const size_t bytes = batch.size() * byte_size(type_);
    std::byte* first = arrays_ + layout.offset * byte_size(type_);
    std::memcpy(first, batch.a.data(), bytes);
    std::memcpy(first + kArrayBytes, batch.b.data(), bytes);
    const std::array request{static_cast<int32_t>(batch.size()),
                             static_cast<int32_t>(layout.offset), layout.stride,
                             static_cast<int32_t>(layout.divisor)};
    send(channel_.value().get(), request.data(), sizeof request, MSG_NOSIGNAL);
    limits.meanwhile();

    const std::optional<std::string> reply = receive(patience_);
    if (reply == "K") {
      std::memcpy(out.data(), first + 2 * kArrayBytes, bytes);
      return std::nullopt;
    }
    if (reply && reply->starts_with('X')) {
      last_error_ = reply->substr(1);
      return Stop{.reason = Stop::Reason::Raised};
    }
    const int status = child_.value().finish();
    child_.reset();
    if (reply) return stop_of(status);
    patience_ = kSecondsAfterAHang;
    return Stop{.reason = Stop::Reason::Hang};
  }

  bool is_costly(const Stop& stop) const override { return stop.reason != Stop::Reason::Raised; }

  Program program_;
  Type type_;
  Descriptor memory_;
  std::byte* arrays_ = nullptr;
  std::optional<Descriptor> channel_;
  std::optional<Child> child_;
  std::array<char, 8192> message_{};
  std::string offers_;
  std::string description_;
  std::string last_error_;
  double patience_ = kSecondsPerCall;
};

}  // namespace

std::unique_ptr<Runner> open_python_worker(const Program& program, const Contract& contract) {
  return std::make_unique<PythonRunner>(program, contract.type);
}

}  // namespace modcheck
