#include "targets/run/cpu/block_threads.h"

#include <array>
#include <boost/context/detail/fcontext.hpp>
#include <memory>
#include <vector>

extern "C" [[noreturn]] void modcheck_reached_site(uint32_t site);

namespace modcheck {

namespace {

// A run that stops jumps out of all its threads, so they can have no object that cleans up.
using boost::context::detail::fcontext_t;
using boost::context::detail::jump_fcontext;
using boost::context::detail::make_fcontext;
using boost::context::detail::transfer_t;

constexpr size_t kThreadStack = 1 << 18;

fcontext_t scheduler = nullptr;
/// What the thread that ran last was given at its barrier.
uint32_t barrier_site = 0;

void start_thread(transfer_t from) {
  scheduler = from.fctx;
  (*static_cast<const std::function<void()>*>(from.data))();
  jump_fcontext(scheduler, nullptr);
}

}  // namespace

void run_with_barriers(uint32_t count, const std::function<void(uint32_t)>& resume,
                       const std::function<void()>& thread) {
  static std::vector<std::unique_ptr<std::array<std::byte, kThreadStack>>> stacks;
  static std::vector<fcontext_t> waiting;
  while (stacks.size() < count)
    stacks.push_back(std::make_unique_for_overwrite<std::array<std::byte, kThreadStack>>());
  waiting.resize(count);
  for (uint32_t i = 0; i < count; ++i)
    waiting[i] = make_fcontext(stacks[i]->data() + kThreadStack, kThreadStack, start_thread);
  for (uint32_t alive = count; alive > 0;) {
    for (uint32_t i = 0; i < count; ++i) {
      if (waiting[i] == nullptr) continue;
      resume(i);
      const transfer_t back =
          jump_fcontext(waiting[i], const_cast<std::function<void()>*>(&thread));
      waiting[i] = back.data != nullptr ? back.fctx : nullptr;
      alive -= back.data != nullptr ? 0 : 1;
    }
    if (alive > 0 && alive < count && barrier_site != 0) modcheck_reached_site(barrier_site);
  }
}

extern "C" void modcheck_kernel_barrier(uint32_t site) {
  barrier_site = site;
  scheduler = jump_fcontext(scheduler, &barrier_site).fctx;
}

}  // namespace modcheck
