// How the executor takes a loop: pass by pass, or as any one pass.

#include <llvm/IR/Instructions.h>

#include <utility>

#include "oracle/formula/rewriting.h"
#include "targets/routine/executor/executor.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

namespace {

/// The most passes of a loop over buffers that are taken one by one.
constexpr int kFewPasses = 32;
/// A 64-bit counter allows 2^64 passes.
constexpr int kPassWidth = 65;

Location place_of(const llvm::Loop& loop) {
  for (const llvm::BasicBlock* block : loop.blocks()) {
    if (const std::optional<Location> place = location_of(*block->getTerminator())) return *place;
  }
  return {};
}

}  // namespace

Executor::Waiting Executor::run_loop(Frame& frame, const llvm::Loop& loop, IrState entry) {
  if (outside_.loops <= Outside::Loops::Run) return unroll(frame, loop, std::move(entry));

  // Trials show which memory the loop changes. Each may open a way to more.
  const bool was_trial = std::exchange(outside_.is_trial, true);
  const size_t stores = space_.buffer_stores;
  const uint32_t older_inputs = builder_.input_count();
  const std::map<int, int> visits = frame.visits;

  Cells changing;
  size_t number = 0;
  Pass pass;
  for (bool grew = true; grew;) {
    const Cells known = changing;
    pass = any_pass(frame, loop, entry, changing, number);
    frame.visits = visits;

    grew = changing != known;
  }
  outside_.is_trial = was_trial;

  const bool walks_buffers =
      space_.buffer_stores != stores || space_.inputs_in_reads > older_inputs;
  if (outside_.loops == Outside::Loops::AbstractedOverBuffers &&
      (!walks_buffers || has_small_bound(number)))
    return unroll(frame, loop, std::move(entry));
  outside_.settle(entry);
  if (!was_trial) {
    const Cells known = changing;
    pass = any_pass(frame, loop, entry, changing, number);
    if (changing != known)
      give_up(entry.reached, "has a loop whose effects on memory are not followed");
    loops_.push_back(number);
  }
  ++outside_.stage;
  forget_passes(loop, entry, pass.exits);
  return std::move(pass.exits);
}

Executor::Waiting Executor::unroll(Frame& frame, const llvm::Loop& loop, IrState entry) {
  Waiting exits;
  for (std::optional<IrState> next = std::move(entry); next;) {
    Pass pass = walk(frame, &loop, std::move(*next));
    for (auto& [block, state] : pass.exits) IrState::merge(exits[block], std::move(state).value());
    next = std::move(pass.again);
  }
  return exits;
}

/// Adds a loop to the model, as `number`, and to `changing` what else the pass was seen to change.
Executor::Pass Executor::any_pass(Frame& frame, const llvm::Loop& loop, const IrState& entry,
                                  Cells& changing, size_t& number) {
  IrState head = entry;
  head.stores.clear();
  // A pointer keeps its anchor, so that it still shows what it points into.
  std::vector<Term> anchors;

  number = model_.loops.size();
  model_.loops.push_back({.entered = entry.reached,
                          .repeats = builder_.boolean(false),
                          .first_input = builder_.input_count(),
                          .location = place_of(loop)});
  model_.loops[number].pass = builder_.input(kPassWidth);
  const auto any_value = [&](Term initial, std::optional<Type> type) {
    const Term anchor = anchors.emplace_back(space_.anchor_of(initial));
    Unknown& value = model_.add(Unknown::Role::LoopValue, initial.width(), true);
    value.loop = number;
    value.initial = value.next = anchor.is(0) ? initial : LinearForm(initial - anchor).term();
    value.exact = eq(value.term, value.initial);
    value.type = type.value_or(Type::U8);
    model_.loops[number].values.push_back(value.term);
    space_.take_unset_bytes(value.term, initial);
    return anchor + value.term;
  };
  for (const llvm::PHINode& phi : loop.getHeader()->phis()) {
    for (Term& lane : head.registers[&phi])
      lane = any_value(lane, float_type(phi.getType()->getScalarType()));
  }
  const Cells cells = changing;
  for (const auto& [address, size] : cells)
    head.memory.store(address, any_value(entry.memory.load(address, size), std::nullopt));

  const Memory before = head.memory;
  outside_.open_loops.push_back(number);
  Pass pass = walk(frame, &loop, std::move(head));
  if (pass.again) outside_.settle(*pass.again);
  for (auto& exit : pass.exits) outside_.settle(exit.second.value());
  outside_.open_loops.pop_back();
  if (!pass.again) return pass;

  model_.loops[number].repeats = pass.again->reached;
  size_t i = 0;
  const auto follow = [&](Term next) {
    const Term value = model_.loops[number].values[i];
    if (space_.is_set(value).is(1))
      doubts_.use(*pass.again, *loop.getHeader()->getTerminator(), next);
    model_[value].next = anchors[i].is(0) ? next : LinearForm(next - anchors[i]).term();
    ++i;
  };
  for (const llvm::PHINode& phi : loop.getHeader()->phis())
    std::ranges::for_each(pass.again->registers[&phi], follow);
  for (const auto& [address, size] : cells) follow(pass.again->memory.load(address, size));
  for (auto [address, size] : pass.again->memory.differences(before)) {
    // Values that overlap become one.
    std::erase_if(changing, [&](const auto& cell) {
      if (cell.first >= address + size || address >= cell.first + cell.second) return false;
      size = std::max(address + size, cell.first + cell.second) - std::min(address, cell.first);
      address = std::min(address, cell.first);
      return true;
    });
    changing[address] = size;
  }
  return pass;
}

bool Executor::has_small_bound(size_t loop) {
  const std::vector<Term>& values = model_.loops[loop].values;
  std::vector<Term> step{model_.loops[loop].repeats};
  Replacements now;
  for (const Term value : values) {
    now[value.ref()] = model_[value].initial;
    step.push_back(model_[value].next);
  }
  for (int pass = 0; pass <= kFewPasses; ++pass) {
    const std::vector<Term> after = substitute(step, now);
    if (after[0].is(0)) return true;
    // Only constants can end it for certain.
    bool has_constant = false;
    for (size_t i = 0; i < values.size(); ++i) {
      has_constant = has_constant || after[i + 1].constant();
      now[values[i].ref()] = after[i + 1].constant() ? after[i + 1] : values[i];
    }
    if (!has_constant) break;
  }
  return false;
}

/// A loop is taken to end. How it ends is then a fact of the values that it made, and no burden on
/// later code that does not read them.
void Executor::forget_passes(const llvm::Loop& loop, const IrState& entry, Waiting& exits) {
  const auto result = [&](int width) -> Unknown& {
    Unknown& unknown = model_.add(Unknown::Role::LoopResult, width, true);
    unknown.exact = builder_.boolean(true);
    return unknown;
  };
  Term remaining = entry.reached;
  Term ends_somehow = builder_.boolean(true);
  std::vector<Term> choices;
  for (auto& [block, waiting] : exits) {
    IrState& state = waiting.value();
    const Term ended = std::exchange(state.reached, remaining);
    if (block != exits.rbegin()->first) {
      state.reached = remaining & choices.emplace_back(result(1).term);
      remaining = remaining & ~choices.back();
    }
    ends_somehow = ends_somehow & (~state.reached | ended);
    const auto last_value = [&](Term value) {
      if (value.constant()) return value;
      const Term anchor = space_.anchor_of(value);
      Unknown& last = result(value.width());
      last.initial = anchor.is(0) ? value : LinearForm(value - anchor).term();
      last.fact = ~state.reached | (ended & eq(last.term, last.initial));
      space_.take_unset_bytes(last.term, value);
      return anchor + last.term;
    };
    state.registers.remove_if([&](const auto& known) {
      const auto* made = llvm::dyn_cast<llvm::Instruction>(known.first);
      const auto is_inside = [&](const llvm::User* user) {
        return loop.contains(llvm::cast<llvm::Instruction>(user));
      };
      return made != nullptr && loop.contains(made) && llvm::all_of(made->users(), is_inside);
    });
    for (auto& [name, lanes] : state.registers) {
      if (entry.registers.lookup(name) != lanes)
        std::ranges::transform(lanes, lanes.begin(), last_value);
    }
    const Memory inside = state.memory;
    const auto differences = inside.differences(entry.memory);
    for (const auto& [address, size] : std::set(differences.begin(), differences.end()))
      state.memory.store(address, last_value(inside.load(address, size)));
  }
  for (const Term choice : choices) model_[choice].fact = ends_somehow;
}

}  // namespace modcheck
