#include "targets/front/spirv/audit_lifter.h"

#include <fmt/format.h>

#include "oracle/formula/terms.h"
#include "targets/front/spirv/audit_inputs.h"
#include "targets/front/spirv/audit_sites.h"
#include "targets/front/spirv/relaxed_precision.h"
#include "targets/front/spirv/spirv_features.h"
#include "targets/front/spirv/spirv_lifter.h"
#include "targets/front/spirv/spirv_printer.h"

namespace modcheck {

namespace {

using S = spv::Op;
using Role = ShaderUnknown::Role;

constexpr auto kUnfollowedOperands = "its operands are of a kind that is not followed";

bool is_volatile_load(const SpirvInstruction& instruction) {
  constexpr auto kSeesOthers = static_cast<uint32_t>(spv::MemoryAccessMask::Volatile) |
                               static_cast<uint32_t>(spv::MemoryAccessMask::MakePointerVisible);
  return instruction.opcode == S::OpLoad && instruction.operands.size() > 1 &&
         (instruction.operands[1] & kSeesOthers) != 0;
}

/// Owns what SpirvLifter refers to, so it is the first base.
struct Tables {
  SiteTable sites;
  SourceExcerpts excerpts;
};

/// Where a value has no exact meaning it gets an opaque one, and the walk goes on.
class AuditLifter : Tables, SpirvLifter {
 public:
  AuditLifter(const SpirvModule& module, Env env, ShaderModel& model,
              const Scenario* scenario = nullptr, SpirvId wanted = 0)
      : SpirvLifter(module, env, model.builder, sites, excerpts),
        env_(env),
        model_(model),
        inputs_(module, model, scenario),
        wanted_(wanted) {
    for (const SpirvInstruction& instruction : module.instructions()) {
      if (!divides(instruction) || wanted != 0) continue;
      places_[instruction.result] = model.divisions.size();
      model.divisions.push_back(
          {instruction.result, instruction.location, expression_of(module, instruction.result)});
    }
    obstruct(divisions_of_other_stages(module), "it is in a shader that is no compute shader");
    values_.divide = [this](auto&&... arguments) { return divide(arguments...); };
  }

  void run(const EntryPoint& entry) {
    try {
      inputs_.declare(entry, values_);
      for (const SpirvId constant : unguarded_constants(module_))
        visit_constant({builder_.boolean(true)}, constant);
      run_entry(entry.function, [&](spv::BuiltIn which) { return inputs_.builtin(which); });
    } catch (const Unmodelled& gap) {
      model_.gap = gap.what();
    }
  }

 private:
  /// A loop whose body is being walked.
  struct OpenLoop {
    size_t number = 0;
    /// For each scalar that it changes, the unknowns of its bits and of its being poison.
    std::map<SpirvId, std::vector<std::array<size_t, 2>>> changed;
    /// Set if every path that leaves it comes to its merge block.
    std::optional<SpirvState> before;
  };

  void obstruct(const std::set<SpirvId>& divisions, const std::string& reason) {
    if (wanted_ != 0) return;
    for (const SpirvId id : divisions) model_.divisions[places_.at(id)].obstacle = reason;
  }

  /// Computing a constant brings its divisions to `divide`.
  void visit_constant(const SpirvState& state, SpirvId id) {
    try {
      values_.get(state, id);
    } catch (const Unmodelled&) {
      obstruct(divisions_in_constant(module_, id), kUnfollowedOperands);
    }
  }

  void give_up(const SpirvState& /*state*/, std::string_view cause,
               const SpirvInstruction& /*where*/) override {
    if (model_.gap.empty()) model_.gap = cause;
    has_loose_ends_ = true;
  }

  /// The condition of the return is long, and mostly says no more than that of the call.
  Term after_call(Term called, Term returned) override {
    return has_loose_ends_ ? returned : SpirvLifter::after_call(called, returned);
  }

  /// Poison may be any value.
  Term bits_of(SpirvScalar scalar) {
    const Term is_defined = eq(scalar.poison, 0);
    if (is_defined.is(1)) return scalar.bits;
    ShaderUnknown& anything = model_.add(Role::Opaque, scalar.bits.width());
    anything.exact = is_defined;
    if (module_.has_relaxed_precision()) anything.name = "a value that is undefined or mediump";
    return select(is_defined, scalar.bits, anything.term);
  }

  Term divide(const SpirvState& state, const SpirvInstruction& instruction, SpirvScalar x,
              SpirvScalar y) {
    const SpirvResult outcome =
        lift_spirv_operation(module_, instruction, {bits_of(x), bits_of(y)}, env_);
    const Term reached = state.reached == Term() ? builder_.boolean(true) : state.reached;
    size_t rank = 0;
    for (const SpirvFault& fault : outcome.faults) {
      if (instruction.result == wanted_ && (reached & fault.condition).is(1))
        throw Replay{fault.cause, inputs_.filled()};
      if (wanted_ != 0) continue;
      std::vector<Division::Fault>& faults =
          model_.divisions[places_.at(instruction.result)].faults;
      const size_t i = std::ranges::find(faults, loops_ended_, &Division::Fault::loops_ended) -
                       faults.begin() + rank++;
      if (faults.size() == i) {
        faults.push_back(
            {fault.cause, builder_.boolean(false), builder_.boolean(false), loops_ended_});
      }
      faults[i].condition = faults[i].condition | fault.condition;
      faults[i].reached = faults[i].reached | (reached & fault.condition);
    }
    return outcome.bits;
  }

  Term decide(const SpirvState& /*state*/, SpirvScalar selector) override {
    return bits_of(selector);
  }

  SpirvValue load_external(SpirvState& /*state*/, const SpirvValue& pointer) override {
    SpirvValue place = pointer;
    for (SpirvScalar& index : place.scalars) index = values_.defined(bits_of(index));
    SpirvValue value;
    for (const Term bits : inputs_.read(place, reads_volatile_))
      value.scalars.push_back(values_.defined(bits));
    return value;
  }

  void store_external(SpirvState& /*state*/, const SpirvValue& pointer,
                      const SpirvValue& /*value*/) override {
    inputs_.invalidate(pointer.variable);
  }

  /// The variables that an instruction may write. 0 stands for any buffer.
  std::set<SpirvId> written_by(const SpirvState& state, const SpirvInstruction& instruction) const {
    std::set<SpirvId> written;
    if (instruction.opcode == S::OpLoad || instruction.opcode == S::OpArrayLength ||
        is_access_chain(instruction.opcode))
      return written;
    if (may_write_anywhere(module_, instruction)) written.insert(0);
    for (const SpirvId id : instruction.ids) {
      const SpirvId root = module_.root_of(id);
      const auto argument = state.values.find(root);
      if (root != 0)
        written.insert(argument == state.values.end() ? root : argument->second.variable);
    }
    for (const auto& entry : state.variables) {
      if (instruction.opcode != S::OpFunctionCall) break;
      if (module_.storage_of(entry.first) == spv::StorageClass::Private)
        written.insert(entry.first);
    }
    return written;
  }

  /// The sizes of buffers and images. False for any other instruction.
  bool query(SpirvState& state, const SpirvInstruction& instruction) {
    SpirvValue result;
    if (instruction.opcode == S::OpArrayLength) {
      result.scalars = {
          values_.defined(inputs_.length(values_.get(state, instruction.operands[0]).variable))};
    } else if (instruction.opcode == S::OpImageQuerySize &&
               values_.widths(instruction.type)[0] == 32) {
      for (size_t i = values_.widths(instruction.type).size(); i > 0; --i)
        result.scalars.push_back(values_.defined(
            inputs_.bounded_opaque(builder_.constant(32, 1), builder_.constant(32, INT32_MAX))));
    } else {
      return false;
    }
    state.values[instruction.result] = result;
    return true;
  }

  void step(SpirvState& state, const SpirvInstruction& instruction) override {
    reads_volatile_ = is_volatile_load(instruction);
    const bool had_loose_ends = std::exchange(has_loose_ends_, false);
    try {
      if (!query(state, instruction)) SpirvLifter::step(state, instruction);
      has_loose_ends_ = has_loose_ends_ || had_loose_ends;
    } catch (const Unmodelled& gap) {
      has_loose_ends_ = had_loose_ends;
      unfollowed_ = fmt::format("code that {} ({})", gap.what(), instruction.location.text());
      // Passing over a call would pass over its divisions.
      if (instruction.opcode == S::OpFunctionCall) throw;
      if (divides(instruction)) obstruct({instruction.result}, kUnfollowedOperands);
      for (const SpirvId id : instruction.ids) {
        if (is_derived_constant(module_[id])) visit_constant(state, id);
      }
      for (const SpirvId variable : written_by(state, instruction)) {
        inputs_.invalidate(variable);
        if (!state.variables.contains(variable)) continue;
        for (SpirvScalar& scalar : state.variables[variable].scalars)
          scalar = opaque(scalar.bits.width());
      }
      make_opaque(state, instruction);
    }
  }

  SpirvScalar opaque(int width) { return values_.defined(model_.add_opaque(width, unfollowed_)); }

  void make_opaque(SpirvState& state, const SpirvInstruction& instruction) {
    state.values.erase(instruction.result);
    if (instruction.type == 0) return;
    try {
      for (const int width : values_.widths(instruction.type))
        state.values[instruction.result].scalars.push_back(opaque(width));
    } catch (const Unmodelled&) {
      return;  // It is not made of numbers, so whatever reads it becomes opaque in turn.
    }
  }

  std::set<SpirvId> written_in_loop(const Frame& frame, const SpirvState& state, SpirvId exit,
                                    bool& returns) const {
    std::set<SpirvId> written;
    std::set<SpirvId> seen{exit, frame.function.blocks[frame.current].label};
    for (std::vector<int> pending{frame.current}; !pending.empty();) {
      const SpirvBlock& block = frame.function.blocks[pending.back()];
      pending.pop_back();
      for (const SpirvInstruction* instruction : block.instructions)
        written.merge(written_by(state, *instruction));
      returns = returns || module_.successors(*block.instructions.back()).empty();
      for (const SpirvId label : module_.successors(*block.instructions.back())) {
        if (seen.insert(label).second) pending.push_back(frame.numbers.at(label));
      }
    }
    return written;
  }

  size_t loop_value(size_t loop, Term initial, std::optional<Type> type) {
    ShaderUnknown& unknown = model_.add(Role::LoopValue, initial.width(), true);
    unknown.loop = loop;
    unknown.initial = unknown.next = initial;
    unknown.exact = eq(unknown.term, initial);
    unknown.type = type.value_or(Type::U8);
    return model_.unknowns.size() - 1;
  }

  /// A loop is taken to end. How it ends is then a fact of the values that it made, and no burden
  /// on later sites that do not read them.
  void leave_loop(const OpenLoop& loop, SpirvState& state) {
    if (!loop.before) return;
    ++loops_ended_;
    const Term ended = std::exchange(state.reached, loop.before->reached);
    for (const auto part : {&SpirvState::values, &SpirvState::variables}) {
      for (auto& [id, value] : state.*part) {
        const auto earlier = (*loop.before.*part).find(id);
        if (earlier != (*loop.before.*part).end() && earlier->second.scalars == value.scalars)
          continue;
        for (SpirvScalar& scalar : value.scalars) {
          for (Term* term : {&scalar.bits, &scalar.poison}) {
            if (term->constant()) continue;
            ShaderUnknown& last = model_.add(Role::LoopResult, term->width(), true);
            last.exact = last.fact;
            last.fact = ~state.reached | (ended & eq(last.term, *term));
            *term = last.term;
          }
        }
      }
    }
  }

  void enter(Frame& frame, Worklist<SpirvState>::Item& item) override {
    const SpirvBlock& block = frame.function.blocks[item.block];
    SpirvState& state = item.state;
    if (wanted_ != 0 && !state.reached.is(1)) SpirvLifter::enter(frame, item);
    if (const auto header = headers_.extract(block.label))
      leave_loop(open_loops_.at(header.mapped()), state);
    const SpirvInstruction* merge = block.loop_merge();
    if (wanted_ != 0 || merge == nullptr) return;

    OpenLoop& loop = open_loops_[block.label] = {model_.loops.size()};
    model_.loops.push_back({state.reached, builder_.boolean(false)});
    bool returns = false;
    const std::set<SpirvId> written = written_in_loop(frame, state, merge->operands[0], returns);
    if (!returns) loop.before = state;
    has_loose_ends_ = has_loose_ends_ || returns;
    headers_[merge->operands[0]] = block.label;
    const auto generalise = [&](SpirvId id, SpirvValue& value) {
      const std::vector<SpirvId> types = values_.scalar_types(module_.pointee(module_[id].type));
      for (size_t i = 0; i < value.scalars.size(); ++i) {
        SpirvScalar& scalar = value.scalars[i];
        const size_t bits = loop_value(loop.number, scalar.bits, module_.number_type(types.at(i)));
        model_.unknowns[bits].is_relaxed = is_relaxed(module_, id);
        const size_t is_poison = loop_value(loop.number, ~eq(scalar.poison, 0), std::nullopt);
        loop.changed[id].push_back({bits, is_poison});
        scalar = {model_.unknowns[bits].term, zext(model_.unknowns[is_poison].term, kSiteWidth)};
      }
    };
    for (const SpirvId variable : written) {
      inputs_.invalidate(variable);
      if (state.variables.contains(variable)) generalise(variable, state.variables[variable]);
    }
    for (const SpirvInstruction* phi : block.instructions) {
      if (phi->opcode == S::OpPhi) generalise(phi->result, state.values[phi->result]);
    }
  }

  /// Validation leaves each loop one back edge.
  void send(Frame& frame, int block, SpirvState state) override {
    if (wanted_ != 0 || block > frame.current)
      return SpirvLifter::send(frame, block, std::move(state));
    const auto open = open_loops_.find(frame.function.blocks[block].label);
    if (open == open_loops_.end()) throw Unmodelled("has a loop that is not structured");
    Term& repeats = model_.loops[open->second.number].repeats;
    repeats = repeats | state.reached;
    for (const auto& [id, unknowns] : open->second.changed) {
      const SpirvValue& value =
          module_[id].opcode == S::OpPhi ? state.values[id] : state.variables[id];
      for (size_t i = 0; i < unknowns.size(); ++i) {
        model_.unknowns[unknowns[i][0]].next = value.scalars.at(i).bits;
        model_.unknowns[unknowns[i][1]].next = ~eq(value.scalars[i].poison, 0);
      }
    }
  }

  Env env_;
  ShaderModel& model_;
  AuditInputs inputs_;
  /// In a replay, the division that should fail. Otherwise 0.
  SpirvId wanted_;
  /// What the latest opaque values come from.
  std::string unfollowed_;
  bool reads_volatile_ = false;
  /// In the call in hand, a path was given up, or went round a loop that holds a return. Such a
  /// path has no result.
  bool has_loose_ends_ = false;
  size_t loops_ended_ = 0;
  std::map<SpirvId, size_t> places_;
  /// By the label of their headers.
  std::map<SpirvId, OpenLoop> open_loops_;
  /// By the label of its merge block, each open loop's header.
  std::map<SpirvId, SpirvId> headers_;
};

}  // namespace

void model_shader(const SpirvModule& module, const EntryPoint& entry, Env env, ShaderModel& model) {
  AuditLifter(module, env, model).run(entry);
}

std::optional<Replay> replay_shader(const SpirvModule& module, const EntryPoint& entry, Env env,
                                    const Scenario& scenario, SpirvId id) {
  try {
    ShaderModel model;
    AuditLifter(module, env, model, &scenario, id).run(entry);
    return std::nullopt;
  } catch (const Replay& confirmed) {
    return confirmed;
  }
}

}  // namespace modcheck
