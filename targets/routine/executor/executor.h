#pragma once

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "oracle/model/model.h"
#include "targets/routine/executor/check.h"
#include "targets/routine/executor/outside.h"
#include "targets/routine/executor/path_doubts.h"
#include "targets/routine/executor/state.h"
#include "targets/routine/ir_locations.h"

namespace modcheck {

/// The cause of a site that is not modelled.
constexpr auto kReadsAddress = "reads an address as a number";
/// Starts the names of functions that return their operand, as a value that the platform does not
/// promise.
constexpr auto kLoosePrefix = "modcheck.loose.";

/// Runs LLVM IR on terms, along every path at once. The module's checks must be explicit. Whatever
/// has no exact meaning here becomes an Unmodelled site, as does a breach of `!tbaa` under
/// `checks_types`.
class Executor {
 public:
  Executor(const llvm::Module& module, Model& model, Outside& outside, SiteMaker& sites,
           bool checks_types);

  AddressSpace& space() { return space_; }
  /// The state on return, with the result in the register of the function itself.
  IrState run(const llvm::Function& function, const std::vector<Lanes>& arguments);

  /// In the order in which a run would come to them.
  const std::vector<Check>& checks() const { return checks_; }
  const PathDoubts& doubts() const { return doubts_; }
  /// The model's loops that a run can enter. The others were only tried out.
  const std::vector<size_t>& loops() const { return loops_; }

 private:
  /// A function's blocks in reverse post-order, and its loops.
  struct Graph {
    std::vector<const llvm::BasicBlock*> blocks;
    llvm::DenseMap<const llvm::BasicBlock*, int> numbers;
    llvm::LoopInfo loops;
  };
  struct Frame {
    const Graph& graph;
    std::optional<IrState> returned;
    std::vector<std::pair<Term, uint64_t>> variables;
    std::map<int, int> visits;
  };
  /// The states that wait at blocks, by the blocks' numbers.
  using Waiting = std::map<int, std::optional<IrState>>;
  /// One walk through a loop's body, or through a function's if `loop` is null.
  struct Pass {
    const llvm::Loop* loop = nullptr;
    Waiting inside;
    std::optional<IrState> again;
    Waiting exits;
  };
  /// The sizes of values in memory, by address.
  using Cells = std::map<uint64_t, uint64_t>;

  // In executor.cpp.
  const Graph& graph_of(const llvm::Function& function);
  IrState call(const llvm::Function& function, const std::vector<Lanes>& arguments, IrState state);
  Pass walk(Frame& frame, const llvm::Loop* loop, IrState start);
  void run_block(Frame& frame, Pass& pass, int number, IrState state);
  void leave(Frame& frame, Pass& pass, IrState& state, const llvm::Instruction& terminator);
  void jump(const Frame& frame, Pass& pass, const IrState& state, const llvm::BasicBlock* to,
            Term condition);
  static void send(const Frame& frame, Pass& pass, int block, IrState state);
  void record(Term reached, Term site);
  void give_up(Term reached, std::string_view cause);

  // In loops.cpp.
  Waiting run_loop(Frame& frame, const llvm::Loop& loop, IrState entry);
  Waiting unroll(Frame& frame, const llvm::Loop& loop, IrState entry);
  Pass any_pass(Frame& frame, const llvm::Loop& loop, const IrState& entry, Cells& changing,
                size_t& number);
  bool has_small_bound(size_t loop);
  void forget_passes(const llvm::Loop& loop, const IrState& entry, Waiting& exits);

  // In instructions.cpp.
  Term scalar(const IrState& state, const llvm::Value* operand);
  Lanes value(const IrState& state, const llvm::Value* operand);
  Term number(const llvm::APInt& bits);
  Term scalar_constant(const IrState& state, const llvm::Constant& constant);
  Term address(const IrState& state, const llvm::GEPOperator& element);
  Term checked_address(const IrState& state, const llvm::GetElementPtrInst& element);
  void require(IrState& state, Term valid, std::string_view otherwise);
  void require_access(IrState& state, Term valid);
  void require_set_operands(IrState& state, const llvm::Instruction& instruction);
  void try_step(Frame& frame, IrState& state, const llvm::Instruction& instruction);
  void step(Frame& frame, IrState& state, const llvm::Instruction& instruction);
  Lanes compute(Frame& frame, IrState& state, const llvm::Instruction& instruction);
  std::optional<Term> on_buffer_addresses(const IrState& state,
                                          const llvm::Instruction& instruction);
  Term allocate(Frame& frame, uint64_t size, llvm::Align alignment);
  static std::optional<Lanes> rearrange(const llvm::Instruction& instruction,
                                        const std::vector<Lanes>& operands);
  void forget_initialised(IrState& state, Term pointer, llvm::Attribute promise);
  Lanes compute_call(IrState& state, const llvm::CallBase& invocation);

  const llvm::DataLayout& layout_;
  Model& model_;
  Builder& builder_;
  Outside& outside_;
  SiteMaker& sites_;
  AddressSpace space_;
  PathDoubts doubts_;
  std::vector<Check> checks_;
  std::vector<size_t> loops_;
  std::map<const llvm::Function*, Graph> graphs_;
  const llvm::Instruction* current_ = nullptr;
  size_t steps_ = 0;
  int depth_ = 0;
};

struct LiftedIr {
  Formula formula;
  /// Completes "the code ..." if the formula has a site that no run would show.
  std::string doubt;
};

/// The formula of a module's entry, which takes two numbers and returns one.
LiftedIr lift_ir(const llvm::Module& module, Type type, SiteMaker& sites, bool checks_types);

}  // namespace modcheck
