#pragma once

#include "targets/front/spirv/spirv_values.h"
#include "targets/front/spirv/worklist.h"

namespace modcheck {

/// Walks a module's functions symbolically. Whatever has no exact meaning here becomes an
/// Unmodelled site.
class SpirvLifter {
 public:
  SpirvLifter(const SpirvModule& module, Env env, Builder& builder, SiteTable& sites,
              SourceExcerpts& excerpts)
      : module_(module), builder_(builder), values_(module, env, builder, sites, excerpts) {}
  SpirvLifter(const SpirvLifter&) = delete;
  SpirvLifter& operator=(const SpirvLifter&) = delete;
  virtual ~SpirvLifter() = default;

  /// The formula of a function that takes two numbers by value or by pointer, and returns one.
  Formula lift_function(SpirvId function, Type type);
  SpirvValues& values() { return values_; }

 protected:
  struct Frame {
    const SpirvFunction& function;
    std::map<SpirvId, int> numbers;
    Worklist<SpirvState> worklist;
    std::optional<SpirvState> returned;
    /// The number of the block in hand.
    int current = 0;
  };

  /// Runs an entry point for one invocation. `builtin` gives an input variable's scalars, or none.
  void run_entry(SpirvId function, const std::function<std::vector<Term>(spv::BuiltIn)>& builtin);

  /// Comes before a block's first instruction.
  virtual void enter(Frame& frame, Worklist<SpirvState>::Item& item);
  virtual void step(SpirvState& state, const SpirvInstruction& instruction);
  /// The bits that a branch or an index goes by.
  virtual Term decide(const SpirvState& state, SpirvScalar selector);
  /// The paths of `state` cannot be followed past this instruction.
  virtual void give_up(const SpirvState& state, std::string_view cause,
                       const SpirvInstruction& where);
  /// The condition under which the code after a call is reached, given those at its two ends.
  virtual Term after_call(Term called, Term returned);
  /// Hands a state on to a block.
  virtual void send(Frame& frame, int block, SpirvState state);
  // Accesses to buffers, and to all else that is not the invocation's own.
  virtual SpirvValue load_external(SpirvState& state, const SpirvValue& pointer);
  virtual void store_external(SpirvState& state, const SpirvValue& pointer,
                              const SpirvValue& value);

  const SpirvModule& module_;
  Builder& builder_;
  SpirvValues values_;

 private:
  /// A part of a variable that a pointer may point to.
  struct Place {
    Term condition;
    size_t offset = 0;
  };

  /// The state on return, with the result as the value of the function's own id.
  SpirvState call(SpirvId function, const std::vector<SpirvValue>& arguments, SpirvState state);
  SpirvState start();
  void run_block(Frame& frame, Worklist<SpirvState>::Item& item);
  void leave(Frame& frame, SpirvState& state, SpirvId label, const SpirvInstruction& terminator);
  void jump(Frame& frame, const SpirvState& state, SpirvId from, SpirvId to, Term condition);
  SpirvValue initial_value(const SpirvState& state, const SpirvInstruction& variable);
  /// `fault` becomes the site that the access reaches, or 0.
  std::vector<Place> resolve(const SpirvState& state, const SpirvValue& pointer,
                             const SpirvInstruction& access, Term& fault);
  SpirvValue load(SpirvState& state, const SpirvInstruction& instruction);
  void store(SpirvState& state, const SpirvInstruction& instruction);

  size_t steps_ = 0;
  int depth_ = 0;
};

}  // namespace modcheck
