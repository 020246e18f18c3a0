#include "targets/front/spirv/spirv_lifter.h"

#include "targets/front/spirv/relaxed_precision.h"
#include "targets/front/spirv/spirv_features.h"

namespace modcheck {

using S = spv::Op;

SpirvState SpirvLifter::start() {
  SpirvState state{builder_.boolean(true)};
  if (const SpirvInstruction* unknown = find_unknown_feature(module_))
    give_up(state, describe_unknown_feature(*unknown), *unknown);
  return state;
}

Formula SpirvLifter::lift_function(SpirvId function, Type type) {
  SpirvState start = this->start();
  // The rest of the shader may have left anything in a global.
  for (const SpirvInstruction& variable : module_.instructions()) {
    if (variable.opcode != S::OpVariable ||
        module_.storage_of(variable.result) != spv::StorageClass::Private)
      continue;
    try {
      start.variables[variable.result] =
          values_.undefined(module_.pointee(variable.type),
                            "reads the global variable " + module_.name_of(variable.result),
                            variable, Hazard::Unmodelled);
    } catch (const Unmodelled&) {
      continue;  // An access to it then counts as external.
    }
  }
  std::vector<SpirvValue> arguments;
  for (const SpirvInstruction* parameter : module_.functions().at(function).parameters) {
    const SpirvValue operand{{values_.defined(builder_.input(type))}};
    const bool by_pointer = module_.pointee(parameter->type) != parameter->type;
    if (by_pointer) start.variables[parameter->result] = operand;
    arguments.push_back(by_pointer ? SpirvValue{.variable = parameter->result} : operand);
  }
  const SpirvState end = call(function, arguments, std::move(start));
  if (end.reached.is(0))
    return builder_.extract({builder_.constant(width(type), 0), values_.hazards().first()});
  const SpirvScalar result = end.values.at(function).scalars.at(0);
  values_.stop_at(end, result.poison);
  return builder_.extract({result.bits, values_.hazards().first()});
}

void SpirvLifter::run_entry(SpirvId function,
                            const std::function<std::vector<Term>(spv::BuiltIn)>& builtin) {
  SpirvState start = this->start();
  for (const SpirvInstruction& variable : module_.instructions()) {
    if (variable.opcode != S::OpVariable) continue;
    const auto which = module_.decoration(variable.result, spv::Decoration::BuiltIn);
    for (const Term bits : which ? builtin(static_cast<spv::BuiltIn>(*which)) : std::vector<Term>{})
      start.variables[variable.result].scalars.push_back(values_.defined(bits));
    if (module_.storage_of(variable.result) != spv::StorageClass::Private) continue;
    try {
      start.variables.emplace(variable.result, initial_value(start, variable));
    } catch (const Unmodelled&) {
      continue;  // An access to it then counts as external.
    }
  }
  call(function, {}, std::move(start));
}

void SpirvLifter::enter(Frame& /*frame*/, Worklist<SpirvState>::Item& item) {
  if (item.too_often) throw Unmodelled("has a loop with no small constant bound");
}

Term SpirvLifter::decide(const SpirvState& state, SpirvScalar selector) {
  values_.stop_at(state, selector.poison);
  return selector.bits;
}

void SpirvLifter::give_up(const SpirvState& state, std::string_view cause,
                          const SpirvInstruction& where) {
  values_.stop_at(state, values_.site(Hazard::Unmodelled, cause, where));
}

/// A path that ends inside has reached a site, so whatever it does next is never seen.
Term SpirvLifter::after_call(Term called, Term returned) {
  return returned.is(0) ? returned : called;
}

void SpirvLifter::send(Frame& frame, int block, SpirvState state) {
  frame.worklist.send(block, std::move(state));
}

SpirvValue SpirvLifter::load_external(SpirvState& /*state*/, const SpirvValue& pointer) {
  throw Unmodelled("reads the global variable " + module_.variable_name(pointer.variable));
}

void SpirvLifter::store_external(SpirvState& /*state*/, const SpirvValue& pointer,
                                 const SpirvValue& /*value*/) {
  throw Unmodelled("writes the global variable " + module_.variable_name(pointer.variable));
}

SpirvState SpirvLifter::call(SpirvId function, const std::vector<SpirvValue>& arguments,
                             SpirvState state) {
  Frame frame{module_.functions().at(function)};
  if (depth_ == kMaxCallDepth || frame.function.blocks.empty()) {
    throw Unmodelled("calls a function that is missing or too deeply nested");
  }
  ++depth_;
  for (const SpirvBlock& block : frame.function.blocks) {
    frame.numbers.emplace(block.label, frame.numbers.size());
  }
  for (size_t i = 0; i < arguments.size(); ++i)
    state.values[frame.function.parameters[i]->result] = arguments[i];
  frame.worklist.send(0, std::move(state));
  while (auto item = frame.worklist.take()) run_block(frame, *item);
  --depth_;
  return frame.returned.value_or(SpirvState{builder_.boolean(false)});
}

void SpirvLifter::run_block(Frame& frame, Worklist<SpirvState>::Item& item) {
  frame.current = item.block;
  const SpirvBlock& block = frame.function.blocks[item.block];
  SpirvState& state = item.state;
  for (const SpirvInstruction* instruction : block.instructions) {
    try {
      if (instruction == block.instructions.front()) enter(frame, item);
      if (++steps_ > kMaxLiftingSteps || builder_.size() > kMaxLiftedNodes) {
        throw Unmodelled("is too large once its loops and calls are unrolled");
      }
      if (instruction == block.instructions.back()) {
        leave(frame, state, block.label, *instruction);
        return;
      }
      step(state, *instruction);
      if (state.reached.is(0)) return;
    } catch (const Unmodelled& gap) {
      return give_up(state, gap.what(), *instruction);
    }
  }
}

void SpirvLifter::leave(Frame& frame, SpirvState& state, SpirvId label,
                        const SpirvInstruction& terminator) {
  const std::vector<uint32_t>& words = terminator.operands;
  const std::vector<SpirvId> targets = module_.successors(terminator);
  const auto selector = [&] { return decide(state, values_.get(state, words[0]).scalars.at(0)); };
  switch (terminator.opcode) {
    case S::OpReturn:
    case S::OpReturnValue: {
      SpirvValue result = words.empty() ? SpirvValue{} : values_.get(state, words[0]);
      if (result.variable != 0) throw Unmodelled("returns a pointer");
      state.values = {{frame.function.definition->result, std::move(result)}};
      return merge_into(frame.returned, std::move(state));
    }
    case S::OpBranch: return jump(frame, state, label, targets[0], builder_.boolean(true));
    case S::OpBranchConditional: {
      const Term taken = selector();
      jump(frame, state, label, targets[0], taken);
      return jump(frame, state, label, targets[1], ~taken);
    }
    case S::OpSwitch: {
      const Term value = selector();
      const bool is_wide = value.width() > 32;
      Term unmatched = builder_.boolean(true);
      for (size_t i = 1; i < targets.size(); ++i) {
        const size_t word = 2 + (i - 1) * (is_wide ? 3 : 2);
        const Term matches =
            eq(value, words[word] | (is_wide ? uint64_t{words[word + 1]} << 32 : 0));
        jump(frame, state, label, targets[i], matches);
        unmatched = unmatched & ~matches;
      }
      return jump(frame, state, label, targets[0], unmatched);
    }
    case S::OpUnreachable:
      return values_.stop_at(
          state, values_.site(Hazard::Undefined, "unreachable code is reached", terminator));
    default: throw Unmodelled("uses " + opcode_name(terminator.opcode));
  }
}

void SpirvLifter::jump(Frame& frame, const SpirvState& state, SpirvId from, SpirvId to,
                       Term condition) {
  if (condition.is(0)) return;
  const int number = frame.numbers.at(to);
  SpirvState next{.reached = state.reached & condition, .variables = state.variables};
  std::ranges::copy_if(state.values, std::inserter(next.values, next.values.end()),
                       [&](const auto& entry) { return module_.outlives_its_block(entry.first); });
  for (const SpirvInstruction* phi : frame.function.blocks[number].instructions) {
    if (phi->opcode != S::OpPhi) continue;
    for (size_t i = 0; i < phi->operands.size(); i += 2) {
      if (phi->operands[i + 1] == from)
        next.values[phi->result] = values_.get(state, phi->operands[i]);
    }
    if (next.values[phi->result].variable != 0) throw Unmodelled("chooses between pointers");
  }
  send(frame, number, std::move(next));
}

void SpirvLifter::step(SpirvState& state, const SpirvInstruction& instruction) {
  const std::span<const uint32_t> words = instruction.operands;
  SpirvValue result;
  switch (instruction.opcode) {
    case S::OpNop:
    case S::OpPhi:
    case S::OpSelectionMerge:
    case S::OpLoopMerge: return;
    case S::OpVariable:
      state.variables.insert_or_assign(instruction.result, initial_value(state, instruction));
      return;
    case S::OpStore: return store(state, instruction);
    case S::OpLoad: result = load(state, instruction); break;
    case S::OpAccessChain:
    case S::OpInBoundsAccessChain:
      result = values_.get(state, words[0]);
      for (const SpirvId index : words.subspan(1))
        result.scalars.push_back(values_.get(state, index).scalars.at(0));
      break;
    case S::OpFunctionCall: {
      std::vector<SpirvValue> arguments;
      for (const SpirvId id : words.subspan(1)) arguments.push_back(values_.get(state, id));
      SpirvState end =
          call(words[0], arguments, {.reached = state.reached, .variables = state.variables});
      state.reached = after_call(state.reached, end.reached);
      state.variables = std::move(end.variables);
      result = end.values[words[0]];
      break;
    }
    case S::OpExtInst:
      if (module_[words[0]].text_at(0).starts_with("NonSemantic.")) return;
      [[fallthrough]];
    default: result = values_.compute(state, instruction);
  }
  state.values[instruction.result] = std::move(result);
}

SpirvValue SpirvLifter::initial_value(const SpirvState& state, const SpirvInstruction& variable) {
  if (variable.operands.size() > 1) return values_.get(state, variable.operands[1]);
  return values_.undefined(module_.pointee(variable.type),
                           "`" + module_.name_of(variable.result) + "` is used before it is set",
                           variable);
}

std::vector<SpirvLifter::Place> SpirvLifter::resolve(const SpirvState& state,
                                                     const SpirvValue& pointer,
                                                     const SpirvInstruction& access, Term& fault) {
  fault = builder_.constant(kSiteWidth, 0);
  std::vector<Place> places{{builder_.boolean(true)}};
  SpirvId type = module_.pointee(module_[pointer.variable].type);
  for (const SpirvScalar& step : pointer.scalars) {
    const Term poison = step.poison;
    const Term index = poison.is(0) ? step.bits : decide(state, step);
    const uint32_t count = values_.member_count(type);
    const Term wide = sext(index, 64);
    const Term inside = ult(wide, wide.like(count));
    fault = first_poison(fault, poison);
    if (!inside.is(1)) {
      fault = first_poison(
          fault, select(inside, poison.like(0),
                        values_.site(Hazard::Undefined, "an index out of bounds", access)));
    }
    std::vector<Place> members;
    for (const Place& place : places) {
      for (uint32_t i = 0; i < count; ++i) {
        const Term here = place.condition & eq(wide, i);
        if (!here.is(0)) members.push_back({here, place.offset + values_.member_offset(type, i)});
      }
    }
    places = std::move(members);
    type = module_.member_type(type, index.constant().value_or(0).get_ui());
  }
  values_.stop_at(state, fault);
  return places;
}

SpirvValue SpirvLifter::load(SpirvState& state, const SpirvInstruction& instruction) {
  const SpirvValue pointer = values_.get(state, instruction.operands[0]);
  if (!state.variables.contains(pointer.variable)) return load_external(state, pointer);
  const SpirvValue& whole = state.variables[pointer.variable];
  SpirvValue result;
  Term fault;
  for (const int width : values_.widths(instruction.type))
    result.scalars.push_back(values_.defined(builder_.constant(width, 0)));
  for (const Place& place : resolve(state, pointer, instruction, fault)) {
    for (size_t i = 0; i < result.scalars.size(); ++i) {
      result.scalars[i] =
          select(place.condition, whole.scalars.at(place.offset + i), result.scalars[i]);
    }
  }
  for (SpirvScalar& scalar : result.scalars) scalar.poison = first_poison(scalar.poison, fault);
  return result;
}

void SpirvLifter::store(SpirvState& state, const SpirvInstruction& instruction) {
  const SpirvValue pointer = values_.get(state, instruction.operands[0]);
  SpirvValue value = values_.get(state, instruction.operands[1]);
  if (module_.has_relaxed_precision() && is_relaxed_place(module_, instruction.operands[0]))
    value = values_.relax(value, module_[instruction.operands[1]].type, true, instruction);
  if (value.variable != 0) throw Unmodelled("stores a pointer");
  if (!state.variables.contains(pointer.variable)) return store_external(state, pointer, value);
  SpirvValue& whole = state.variables[pointer.variable];
  Term fault;
  for (const Place& place : resolve(state, pointer, instruction, fault)) {
    for (size_t i = 0; i < value.scalars.size(); ++i) {
      SpirvScalar& slot = whole.scalars.at(place.offset + i);
      slot = select(place.condition, value.scalars[i], slot);
    }
  }
}

}  // namespace modcheck
