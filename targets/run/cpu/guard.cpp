#include "targets/run/cpu/guard.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csetjmp>
#include <csignal>
#include <ctime>

namespace modcheck {
namespace {

constexpr long kTickNanoseconds = 10'000'000;
/// A pair that sleeps uses no processor time, so its ticks are counted too. Unlike the clock, they
/// stand still while the process is stopped or starved.
constexpr double kTicksPerSecondOfPatience = 4e9 / kTickNanoseconds;

constexpr std::array kFaults{SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGTRAP, SIGABRT};

/// The one run in progress. Signal handlers read and write it.
struct Watch {
  sigjmp_buf resume{};
  volatile bool active = false;
  volatile bool ticking = false;
  bool in_forked_child = false;
  bool has_children = false;
  pthread_t thread{};
  timer_t timer{};
  std::array<struct sigaction, NSIG> earlier_handlers{};

  const volatile size_t* progress = nullptr;
  RunLimits limits;
  Stop stop;

  /// What the last tick saw of this run, if there was one.
  std::optional<size_t> last_progress;
  double processor_time_then = 0;
  int ticks_since = 0;
};

Watch watch;

[[noreturn]] void stop_run(Stop::Reason reason, uint32_t code) {
  if (watch.in_forked_child) _exit(0);
  watch.active = false;
  watch.stop = {static_cast<uint32_t>(*watch.progress), reason, code};
  siglongjmp(watch.resume, 1);
}

bool in_guarded_code() { return watch.active && pthread_equal(pthread_self(), watch.thread) != 0; }

void set_ticking(bool on) {
  const timespec period{0, on ? kTickNanoseconds : 0};
  const itimerspec schedule{period, period};
  watch.ticking = on;
  timer_settime(watch.timer, 0, &schedule, nullptr);
}

double processor_time() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

void on_tick(int /*signal*/, siginfo_t* /*info*/, void* /*context*/) {
  if (!watch.active) return set_ticking(false);
  const size_t progress = *watch.progress;
  if (watch.last_progress != progress) {
    // A pair that has had time to look like a hang always gets its full patience.
    if (watch.last_progress && passed(watch.limits.deadline)) stop_run(Stop::Reason::Skipped, 0);
    watch.processor_time_then = processor_time();
    watch.ticks_since = 0;
    // The next tick can interrupt this one, so the times come first.
    std::atomic_signal_fence(std::memory_order_seq_cst);
    watch.last_progress = progress;
  } else if (processor_time() - watch.processor_time_then > watch.limits.patience ||
             ++watch.ticks_since > kTicksPerSecondOfPatience * watch.limits.patience) {
    stop_run(Stop::Reason::Hang, 0);
  }
}

void on_fault(int signal, siginfo_t* info, void* context) {
  if (in_guarded_code()) stop_run(Stop::Reason::Signal, signal);
  // PoCL has a handler that steps over a kernel's division by zero.
  const struct sigaction& earlier = watch.earlier_handlers[signal];
  if ((earlier.sa_flags & SA_SIGINFO) != 0) return earlier.sa_sigaction(signal, info, context);
  std::signal(signal, SIG_DFL);
  raise(signal);
}

void handle(int signal, void (*handler)(int, siginfo_t*, void*)) {
  struct sigaction action{};
  action.sa_sigaction = handler;
  // Handlers leave by a jump that does not restore the signal mask, so they must block nothing.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER | SA_RESTART;
  sigaction(signal, &action, &watch.earlier_handlers[signal]);
}

/// A child that goes on with the batch would fork again, and their number would double each time.
void before_fork() {
  if (watch.in_forked_child) _exit(0);
  if (!in_guarded_code()) return;
  while (watch.has_children && waitpid(-1, nullptr, WNOHANG) > 0) {
  }
  watch.has_children = true;
}

bool install() {
  static std::array<char, 1 << 17> signal_stack;
  const stack_t stack{.ss_sp = signal_stack.data(), .ss_size = signal_stack.size()};
  sigaltstack(&stack, nullptr);
  watch.thread = pthread_self();
  for (const int signal : kFaults) handle(signal, on_fault);
  handle(SIGRTMIN, on_tick);
  sigevent event{.sigev_signo = SIGRTMIN, .sigev_notify = SIGEV_THREAD_ID};
  event._sigev_un._tid = gettid();
  timer_create(CLOCK_MONOTONIC, &event, &watch.timer);
  pthread_atfork(before_fork, nullptr, [] { watch.in_forked_child = watch.active; });
  return true;
}

}  // namespace

std::optional<Stop> run_guarded(const std::function<void()>& work, const volatile size_t& progress,
                                const RunLimits& limits) {
  [[maybe_unused]] static const bool kInstalled = install();
  watch.progress = &progress;
  watch.limits = limits;
  watch.last_progress.reset();
  if (sigsetjmp(watch.resume, 0) != 0) return watch.stop;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  watch.active = true;
  if (!watch.ticking) set_ticking(true);
  std::optional<Stop> stop;
  try {
    work();
  } catch (...) {
    stop = Stop{static_cast<uint32_t>(progress), Stop::Reason::Exception};
  }
  watch.active = false;
  if (watch.in_forked_child) _exit(0);
  return stop;
}

void skip_guarded_run() { stop_run(Stop::Reason::Skipped, 0); }

// The hooks of native_abi.h.
extern "C" {

[[noreturn]] void modcheck_reached_site(uint32_t site) {
  if (!in_guarded_code()) std::abort();
  stop_run(Stop::Reason::Site, site);
}

[[noreturn]] void modcheck_exited(int status) {
  if (!in_guarded_code()) _exit(status);
  stop_run(Stop::Reason::Exit, status);
}
}

}  // namespace modcheck
