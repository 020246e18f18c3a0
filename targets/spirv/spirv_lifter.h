#pragma once

#include "targets/lifting/worklist.h"
#include "targets/spirv/spirv_values.h"

namespace modcheck {

/// Walks a module's functions symbolically. Whatever has no exact meaning here becomes an
/// Unmodelled site.
class SpirvLifter {
 public:
  SpirvLifter(const SpirvModule& module, Env env, SiteTable& sites, SourceExcerpts& excerpts)
      : module_(module), values_(module, env, builder_, sites, excerpts) {}

  /// The formula of a function that takes two numbers by value or by pointer, and returns one.
  Formula lift_function(SpirvId function, Type type);

 private:
  struct Frame {
    const SpirvFunction& function;
    std::map<SpirvId, int> numbers;
    Worklist<SpirvState> worklist;
    std::optional<SpirvState> returned;
  };

  /// A part of a variable that a pointer may point to.
  struct Place {
    Term condition;
    size_t offset = 0;
  };

  /// The state on return, with the result as the value of the function's own id.
  SpirvState call(SpirvId function, const std::vector<SpirvValue>& arguments, SpirvState state);
  void run_block(Frame& frame, Worklist<SpirvState>::Item& item);
  void leave(Frame& frame, SpirvState& state, SpirvId label, const SpirvInstruction& terminator);
  void jump(Frame& frame, const SpirvState& state, SpirvId from, SpirvId to, Term condition);
  void step(SpirvState& state, const SpirvInstruction& instruction);

  SpirvValue initial_value(const SpirvState& state, const SpirvInstruction& variable);
  SpirvValue& contents(SpirvState& state, SpirvId variable);
  std::vector<Place> resolve(const SpirvState& state, const SpirvValue& pointer,
                             const SpirvInstruction& access);
  SpirvValue load(SpirvState& state, const SpirvInstruction& instruction);
  void store(SpirvState& state, const SpirvInstruction& instruction);

  const SpirvModule& module_;
  Builder builder_;
  SpirvValues values_;
  size_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace modcheck
