#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstrTypes.h>

#include <vector>

#include "targets/routine/executor/limits.h"
#include "targets/routine/executor/operations.h"

namespace modcheck {

struct IrState;

/// Starts the names of the declared functions that the executor leaves to its Outside.
constexpr auto kOutsidePrefix = "modcheck.outside.";

/// The policy under which a routine is executed: what lies outside it, and how its loops are taken.
/// This one suits a function of numbers. Members throw Unmodelled for what they cannot answer.
class Outside {
 public:
  enum class Loops : uint8_t {
    Unrolled,
    /// The same, but with no limit on a loop whose way is certain.
    Run,
    /// Each is walked once, from any state that it could be in.
    Abstracted,
    /// Abstracted if it writes a buffer or reads along one and has no small constant bound, and
    /// else unrolled.
    AbstractedOverBuffers,
  };

  explicit Outside(Loops loops = Loops::Unrolled) : loops(loops) {}
  Outside(const Outside&) = delete;
  Outside& operator=(const Outside&) = delete;
  virtual ~Outside() = default;

  virtual Lanes call(const llvm::CallBase& call, const std::vector<Lanes>& /*arguments*/,
                     IrState& /*state*/) {
    throw Unmodelled("calls " + call.getCalledFunction()->getName().str());
  }

  // A buffer is named by its base, an input that was given to `AddressSpace::add_buffer`.
  virtual uint64_t element_size(Term /*base*/) const { return 1; }
  virtual Term load(const IrState& /*state*/, Term /*base*/, Term /*offset*/, uint64_t /*size*/) {
    throw Unmodelled("reads a buffer");
  }
  virtual void store(IrState& /*state*/, Term /*base*/, Term /*offset*/, Term /*value*/) {
    throw Unmodelled("writes a buffer");
  }
  virtual Term is_aligned(Term base, Term /*offset*/, uint64_t /*alignment*/) {
    return base.builder().boolean(false);
  }

  /// The base of a buffer that stands for a global which may change, if any does.
  virtual std::optional<Term> buffer_for(const llvm::GlobalVariable& /*global*/) {
    return std::nullopt;
  }

  /// Takes the state's pending stores, where an abstracted pass begins or ends.
  virtual void settle(IrState& /*state*/) {}

  const Loops loops;
  /// An instruction that is not modelled is still a site, but its path goes on with any result.
  bool passes_over_gaps = false;

  // The executor keeps these up to date.
  /// Set while it only tries a loop out, when nothing is to be recorded.
  bool is_trial = false;
  /// The model's loops that the instruction in hand is in, outermost first.
  std::vector<size_t> open_loops;
  /// How many abstracted loops have been left. That a loop has ended is a fact of its results, and
  /// is false inside it, so one question must not be about events that differ in this.
  size_t stage = 0;
};

}  // namespace modcheck
