#include "targets/routine/executor/executor.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

using llvm::dyn_cast;
using llvm::Instruction;

namespace {

/// The site at which every run of a block ends, unless it ends earlier.
std::optional<SiteId> certain_site(const llvm::BasicBlock& block) {
  for (const Instruction& instruction : block) {
    const auto* call = dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || call->getCalledOperand()->getName() != kCheckFunction) continue;
    const auto* site = dyn_cast<llvm::ConstantInt>(call->getArgOperand(0));
    return site != nullptr && !site->isZero() ? std::optional<SiteId>(site->getZExtValue())
                                              : std::nullopt;
  }
  return std::nullopt;
}

}  // namespace

Executor::Executor(const llvm::Module& module, Model& model, Outside& outside, SiteMaker& sites,
                   bool checks_types)
    : layout_(module.getDataLayout()),
      model_(model),
      builder_(model.builder),
      outside_(outside),
      sites_(sites),
      space_(builder_, layout_, outside),
      doubts_(module, sites, checks_types) {}

IrState Executor::run(const llvm::Function& function, const std::vector<Lanes>& arguments) {
  IrState end = call(function, arguments, IrState(builder_.boolean(true), space_));
  outside_.settle(end);
  return end;
}

const Executor::Graph& Executor::graph_of(const llvm::Function& function) {
  const auto [place, is_new] = graphs_.try_emplace(&function);
  Graph& graph = place->second;
  if (!is_new) return graph;
  for (const llvm::BasicBlock* block :
       llvm::ReversePostOrderTraversal<const llvm::Function*>(&function)) {
    graph.numbers[block] = static_cast<int>(graph.blocks.size());
    graph.blocks.push_back(block);
  }
  graph.loops.analyze(llvm::DominatorTree(const_cast<llvm::Function&>(function)));
  return graph;
}

IrState Executor::call(const llvm::Function& function, const std::vector<Lanes>& arguments,
                       IrState state) {
  if (depth_ == kMaxCallDepth) throw Unmodelled("recurses with no small bound");
  Frame frame{graph_of(function)};
  for (const llvm::Argument& argument : function.args()) {
    Lanes given = arguments[argument.getArgNo()];
    if (argument.hasByValAttr()) {
      const uint64_t size = layout_.getTypeAllocSize(argument.getParamByValType());
      const Term copy = allocate(frame, size, argument.getPointerAlignment(layout_));
      require_access(state, state.copy(copy, given[0], copy.like(size)));
      given = {copy};
    }
    state.registers[&argument] = std::move(given);
  }
  ++depth_;
  walk(frame, nullptr, std::move(state));
  --depth_;
  IrState end = frame.returned.value_or(IrState(builder_.boolean(false), space_));
  for (const auto& [address, size] : frame.variables) {
    end.memory.erase(address.constant().value().get_ui(), size);
    end.memory.erase(AddressSpace::death_mark(address.constant()->get_ui()), 1);
    space_.release(address);
  }
  return end;
}

/// The lowest block goes first, so the arms of a branch merge before the code after it.
Executor::Pass Executor::walk(Frame& frame, const llvm::Loop* loop, IrState start) {
  Pass pass{loop};
  run_block(frame, pass, loop == nullptr ? 0 : frame.graph.numbers.lookup(loop->getHeader()),
            std::move(start));
  while (!pass.inside.empty()) {
    auto next = pass.inside.extract(pass.inside.begin());
    IrState state = std::move(next.mapped()).value();
    const llvm::Loop* inner = frame.graph.loops.getLoopFor(frame.graph.blocks[next.key()]);
    if (inner == loop) {
      run_block(frame, pass, next.key(), std::move(state));
      continue;
    }
    for (auto& [block, after] : run_loop(frame, *inner, std::move(state)))
      send(frame, pass, block, std::move(after).value());
  }
  return pass;
}

void Executor::run_block(Frame& frame, Pass& pass, int number, IrState state) {
  const bool is_certain = outside_.loops == Outside::Loops::Run && state.reached.is(1);
  const bool too_often = !is_certain && ++frame.visits[number] > kMaxBlockVisits;
  for (const Instruction& instruction : *frame.graph.blocks[number]) {
    current_ = &instruction;
    try {
      if (too_often && instruction.isTerminator())
        throw Unmodelled("has a loop with no small constant bound");
      if (++steps_ > kMaxLiftingSteps || builder_.size() > kMaxLiftedNodes)
        throw Unmodelled("is too large once its loops and calls are unrolled");
      require_set_operands(state, instruction);
      if (!instruction.isTerminator() || llvm::isa<llvm::InvokeInst>(instruction))
        try_step(frame, state, instruction);
      if (state.reached.is(0)) return;
      current_ = &instruction;
      if (instruction.isTerminator()) leave(frame, pass, state, instruction);
    } catch (const Unmodelled& gap) {
      current_ = &instruction;
      return give_up(state.reached, gap.what());
    }
  }
}

void Executor::leave(Frame& frame, Pass& pass, IrState& state, const Instruction& terminator) {
  if (const auto* exit = dyn_cast<llvm::ReturnInst>(&terminator)) {
    Lanes result = exit->getNumOperands() > 0 ? value(state, exit->getOperand(0)) : Lanes{};
    state.registers.clear();
    state.registers[exit->getFunction()] = std::move(result);
    IrState::merge(frame.returned, std::move(state));
  } else if (const auto* branch = dyn_cast<llvm::BranchInst>(&terminator)) {
    const Term taken =
        branch->isConditional() ? scalar(state, branch->getCondition()) : builder_.boolean(true);
    if (branch->isConditional() && outside_.loops == Outside::Loops::AbstractedOverBuffers) {
      // A run that fails an assertion has failed already, so the other runs need not say that
      // they did not. That keeps the way through a loop free of its data.
      for (const int side : {0, 1}) {
        const std::optional<SiteId> site = certain_site(*branch->getSuccessor(side));
        if (!site) continue;
        record(state.reached,
               select(side == 0 ? taken : ~taken, builder_.constant(kSiteWidth, *site),
                      builder_.constant(kSiteWidth, 0)));
        return jump(frame, pass, state, branch->getSuccessor(1 - side), builder_.boolean(true));
      }
    }
    jump(frame, pass, state, branch->getSuccessor(0), taken);
    if (branch->isConditional()) jump(frame, pass, state, branch->getSuccessor(1), ~taken);
  } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&terminator)) {
    Term unmatched = builder_.boolean(true);
    for (const auto& option : choice->cases()) {
      const Term matches =
          eq(scalar(state, choice->getCondition()), scalar(state, option.getCaseValue()));
      jump(frame, pass, state, option.getCaseSuccessor(), matches);
      unmatched = unmatched & ~matches;
    }
    jump(frame, pass, state, choice->getDefaultDest(), unmatched);
  } else if (const auto* invoke = dyn_cast<llvm::InvokeInst>(&terminator)) {
    // Throwing is an unknown call, which has ended its path already.
    jump(frame, pass, state, invoke->getNormalDest(), builder_.boolean(true));
  } else if (!llvm::isa<llvm::UnreachableInst>(terminator)) {
    throw Unmodelled(std::string("uses the instruction ") + terminator.getOpcodeName());
  }
}

void Executor::jump(const Frame& frame, Pass& pass, const IrState& state,
                    const llvm::BasicBlock* to, Term condition) {
  if (condition.is(0)) return;
  const llvm::BasicBlock* from = current_->getParent();
  IrState next = state;
  next.reached = state.reached & condition;
  next.registers.remove_if([&](const auto& entry) {
    const auto* instruction = dyn_cast<Instruction>(entry.first);
    return instruction != nullptr && instruction->getParent() == from &&
           !instruction->isUsedOutsideOfBlock(from);
  });
  for (const llvm::PHINode& phi : to->phis()) {
    next.registers[&phi] = value(state, phi.getIncomingValueForBlock(from));
  }
  send(frame, pass, frame.graph.numbers.lookup(to), std::move(next));
}

void Executor::send(const Frame& frame, Pass& pass, int block, IrState state) {
  if (state.reached.is(0)) return;
  const llvm::BasicBlock* to = frame.graph.blocks[block];
  if (pass.loop != nullptr && to == pass.loop->getHeader())
    return IrState::merge(pass.again, std::move(state));
  Waiting& waiting = pass.loop == nullptr || pass.loop->contains(to) ? pass.inside : pass.exits;
  IrState::merge(waiting[block], std::move(state));
}

void Executor::record(Term reached, Term site) {
  if (!outside_.is_trial && !(reached & ~eq(site, 0)).is(0))
    checks_.push_back({reached, site, outside_.stage});
}

void Executor::give_up(Term reached, std::string_view cause) {
  if (outside_.is_trial) return;
  record(reached, builder_.constant(kSiteWidth, sites_.add(Hazard::Unmodelled, cause, *current_)));
}

LiftedIr lift_ir(const llvm::Module& module, Type type, SiteMaker& sites, bool checks_types) {
  Model model;
  Outside nothing;
  Executor executor(module, model, nothing, sites, checks_types);
  Builder& builder = model.builder;
  const llvm::Function& entry = *module.getFunction(kEntry);
  const Term a = builder.input(type);
  const Term b = builder.input(type);
  const IrState end = executor.run(entry, {{a}, {b}});
  const Term value = end.reached.is(0) ? a.like(0) : end.registers.lookup(&entry).front();
  std::vector<Check> checks = executor.checks();
  // A result that is made of memory that was never set is a finding, which no doubt may hide.
  checks.push_back(
      {executor.space().is_set(value), first_site(builder, executor.doubts().checks())});
  return {builder.extract({value, first_site(builder, checks)}), executor.doubts().some_cause()};
}

}  // namespace modcheck
