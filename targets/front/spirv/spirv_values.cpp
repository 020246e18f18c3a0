#include "targets/front/spirv/spirv_values.h"

#include "oracle/formula/float_terms.h"
#include "targets/front/spirv/relaxed_precision.h"

namespace modcheck {
namespace {

using S = spv::Op;

constexpr size_t kMaxScalars = 4096;

void absorb_values(std::map<SpirvId, SpirvValue>& ours, const std::map<SpirvId, SpirvValue>& theirs,
                   Term condition) {
  for (const auto& [id, value] : theirs) {
    SpirvValue& merged = ours.try_emplace(id, value).first->second;
    if (merged.scalars == value.scalars || merged.scalars.size() != value.scalars.size()) continue;
    for (size_t i = 0; i < value.scalars.size(); ++i) {
      merged.scalars[i] = select(condition, value.scalars[i], merged.scalars[i]);
    }
  }
}

void append(SpirvValue& whole, const SpirvValue& part) { whole.scalars.append_range(part.scalars); }

/// A scalar operand serves every lane.
const SpirvScalar& lane_of(const SpirvValue& value, size_t lane) {
  return value.scalars.at(value.scalars.size() == 1 ? 0 : lane);
}

/// Vulkan lets a device assume that no float is a NaN or infinite, and ignore the sign of zero, so
/// the bits of those are not promised.
void loosen_special_floats(const SpirvModule& module, SpirvId type, SpirvValue& value) {
  const std::optional<Type> number = module.number_type(lane_type(module, type));
  if (!number || !is_float(*number)) return;
  const Floats floats(*number);
  for (SpirvScalar& lane : value.scalars) {
    lane.bits = select(floats.is_finite(lane.bits) & ~floats.is_zero(lane.bits), lane.bits,
                       apply(Op::Loose, lane.bits));
  }
}

}  // namespace

void SpirvState::absorb(const SpirvState& other) {
  absorb_values(values, other.values, other.reached);
  absorb_values(variables, other.variables, other.reached);
}

SpirvScalar select(Term condition, const SpirvScalar& x, const SpirvScalar& y) {
  return {select(condition, x.bits, y.bits), select(condition, x.poison, y.poison)};
}

Term first_poison(Term x, Term y) { return y.is(0) ? x : select(eq(x, 0), y, x); }

Term SpirvValues::site(Hazard hazard, std::string_view cause, const SpirvInstruction& where) {
  const std::string text =
      hazard == Hazard::Unmodelled ? std::string(cause) : excerpts_.describe(cause, where.location);
  return builder_.constant(kSiteWidth, sites_.add({hazard, text, where.location}));
}

uint32_t SpirvValues::member_count(SpirvId type) const {
  const SpirvInstruction& definition = module_[type];
  if (definition.opcode == S::OpTypeStruct) return definition.operands.size();
  if (definition.opcode == S::OpTypeVector || definition.opcode == S::OpTypeMatrix)
    return definition.operands[1];
  if (definition.opcode != S::OpTypeArray) return 0;
  const SpirvInstruction& length = module_[definition.operands[1]];
  if (length.opcode != S::OpConstant) throw Unmodelled("has an array whose length is not fixed");
  return length.operands[0];
}

std::vector<SpirvId> SpirvValues::scalar_types(SpirvId type) const {
  const uint32_t count = member_count(type);
  if (count == 0) return {type};
  std::vector<SpirvId> all;
  for (uint32_t i = 0; i < count; ++i) {
    std::ranges::copy(scalar_types(module_.member_type(type, i)), std::back_inserter(all));
    if (all.size() > kMaxScalars) throw Unmodelled("has a very large variable");
  }
  return all;
}

std::vector<int> SpirvValues::widths(SpirvId type) const {
  std::vector<int> all;
  for (const SpirvId scalar : scalar_types(type)) all.push_back(lane_width(module_, scalar));
  return all;
}

size_t SpirvValues::member_offset(SpirvId type, uint32_t index) const {
  if (module_[type].opcode != S::OpTypeStruct)
    return index * widths(module_.member_type(type, 0)).size();
  size_t offset = 0;
  for (uint32_t i = 0; i < index; ++i) offset += widths(module_.member_type(type, i)).size();
  return offset;
}

std::ptrdiff_t SpirvValues::path_offset(SpirvId type, std::span<const uint32_t> path) const {
  size_t offset = 0;
  for (const uint32_t index : path) {
    offset += member_offset(type, index);
    type = module_.member_type(type, index);
  }
  return static_cast<std::ptrdiff_t>(offset);
}

SpirvValue SpirvValues::undefined(SpirvId type, std::string_view cause,
                                  const SpirvInstruction& where, Hazard hazard) {
  const Term poison = site(hazard, cause, where);
  SpirvValue value;
  for (const int width : widths(type))
    value.scalars.push_back({builder_.constant(width, 0), poison});
  return value;
}

SpirvValue SpirvValues::get(const SpirvState& state, SpirvId id) {
  const auto known = state.values.find(id);
  SpirvValue value = known != state.values.end() ? known->second : constant(state, module_[id]);
  if (!module_.has_relaxed_precision()) return value;
  return relax(std::move(value), module_[id].type, is_relaxed(module_, id), module_[id]);
}

SpirvValue SpirvValues::relax(SpirvValue value, SpirvId type, bool is_relaxed,
                              const SpirvInstruction& where) {
  std::span<SpirvScalar> scalars = value.scalars;
  if (value.variable == 0 && !scalars.empty()) relax(scalars, type, is_relaxed, where);
  return value;
}

void SpirvValues::relax(std::span<SpirvScalar>& rest, SpirvId type, bool is_relaxed,
                        const SpirvInstruction& where) {
  const uint32_t count = member_count(type);
  for (uint32_t i = 0; i < count; ++i) {
    relax(rest, module_.member_type(type, i),
          is_relaxed || module_.decoration(type, spv::Decoration::RelaxedPrecision, i), where);
  }
  if (count > 0 || rest.empty()) return;
  if (const std::optional<Type> number = module_.number_type(type); number && is_relaxed)
    poison_if_relaxed(rest[0], exceeds_relaxed_range(rest[0].bits, *number), where);
  rest = rest.subspan(1);
}

void SpirvValues::poison_if_relaxed(SpirvScalar& scalar, Term exceeds,
                                    const SpirvInstruction& where) {
  if (exceeds.is(0)) return;
  const Term lost =
      site(Hazard::Unmodelled,
           "needs more than the 16 bits that mediump or RelaxedPrecision promises", where);
  scalar.poison = first_poison(scalar.poison, select(exceeds, lost, lost.like(0)));
}

SpirvValue SpirvValues::constant(const SpirvState& state, const SpirvInstruction& definition) {
  const std::vector<uint32_t>& words = definition.operands;
  if (const auto chosen = specialised.find(definition.result); chosen != specialised.end())
    return {{defined(chosen->second)}};
  SpirvValue value;
  switch (definition.opcode) {
    case S::OpVariable: return {.variable = definition.result};
    case S::OpUndef: return undefined(definition.type, "an undefined value", definition);
    case S::OpConstantTrue:
    case S::OpSpecConstantTrue: return {{defined(builder_.boolean(true))}};
    case S::OpConstant:
    case S::OpSpecConstant: {
      const uint64_t bits = words[0] | (words.size() > 1 ? uint64_t{words[1]} << 32 : 0);
      return {{defined(builder_.constant(lane_width(module_, definition.type), bits))}};
    }
    case S::OpConstantFalse:
    case S::OpSpecConstantFalse:
    case S::OpConstantNull:
      for (const int width : widths(definition.type))
        value.scalars.push_back(defined(builder_.constant(width, 0)));
      return value;
    case S::OpConstantComposite:
    case S::OpSpecConstantComposite:
      for (const SpirvId part : words) append(value, get(state, part));
      return value;
    case S::OpSpecConstantOp: {
      SpirvInstruction inner = definition;
      inner.opcode = static_cast<S>(words[0]);
      inner.operands.erase(inner.operands.begin());
      return compute(state, inner);
    }
    default: throw Unmodelled("uses " + opcode_name(definition.opcode));
  }
}

SpirvValue SpirvValues::compute(const SpirvState& state, const SpirvInstruction& instruction) {
  if (instruction.opcode == S::OpUndef) return constant(state, instruction);
  if (auto moved = rearrange(state, instruction)) return *moved;
  if (auto combined = across_lanes(state, instruction)) return *combined;
  return lane_by_lane(state, instruction);
}

std::optional<SpirvValue> SpirvValues::rearrange(const SpirvState& state,
                                                 const SpirvInstruction& instruction) {
  const std::span<const uint32_t> words = instruction.operands;
  SpirvValue result;
  switch (instruction.opcode) {
    case S::OpCopyObject:
    case S::OpCopyLogical: return get(state, words[0]);
    case S::OpCompositeConstruct:
      for (const SpirvId part : words) append(result, get(state, part));
      return result;
    case S::OpCompositeExtract: {
      const SpirvValue whole = get(state, words[0]);
      std::copy_n(whole.scalars.begin() + path_offset(module_[words[0]].type, words.subspan(1)),
                  widths(instruction.type).size(), std::back_inserter(result.scalars));
      return result;
    }
    case S::OpCompositeInsert:
      result = get(state, words[1]);
      std::ranges::copy(get(state, words[0]).scalars,
                        result.scalars.begin() + path_offset(instruction.type, words.subspan(2)));
      return result;
    case S::OpVectorShuffle: {
      SpirvValue lanes = get(state, words[0]);
      append(lanes, get(state, words[1]));
      for (const uint32_t lane : words.subspan(2)) {
        append(result, lane < lanes.scalars.size() ? SpirvValue{{lanes.scalars[lane]}}
                                                   : undefined(lane_type(module_, instruction.type),
                                                               "an undefined lane", instruction));
      }
      return result;
    }
    case S::OpVectorExtractDynamic: {
      const SpirvValue lanes = get(state, words[0]);
      const SpirvScalar index = get(state, words[1]).scalars[0];
      stop_at(state, index.poison);
      const Term inside = ult(index.bits, index.bits.like(lanes.scalars.size()));
      const Term outside = site(Hazard::Undefined, "an index out of bounds", instruction);
      hazards_.add(state.reached & ~inside, outside);
      SpirvScalar chosen = lanes.scalars[0];
      for (size_t i = 1; i < lanes.scalars.size(); ++i)
        chosen = select(eq(index.bits, i), lanes.scalars[i], chosen);
      chosen.poison = first_poison(index.poison, select(inside, chosen.poison, outside));
      return SpirvValue{{chosen}};
    }
    case S::OpSelect: {
      const SpirvValue conditions = get(state, words[0]);
      const SpirvValue if_true = get(state, words[1]);
      result = get(state, words[2]);
      if (result.variable != 0) throw Unmodelled("chooses between pointers");
      for (size_t i = 0; i < result.scalars.size(); ++i) {
        const SpirvScalar& condition = lane_of(conditions, i);
        SpirvScalar& lane = result.scalars[i];
        lane = select(condition.bits, if_true.scalars[i], lane);
        lane.poison = first_poison(condition.poison, lane.poison);
      }
      return result;
    }
    default: return std::nullopt;
  }
}

std::optional<SpirvValue> SpirvValues::across_lanes(const SpirvState& state,
                                                    const SpirvInstruction& instruction) {
  const S opcode = instruction.opcode;
  SpirvValue result;
  if (opcode == S::OpUMulExtended || opcode == S::OpSMulExtended) {
    if (is_relaxed(module_, instruction.result))
      throw Unmodelled("uses " + opcode_name(opcode) + " at relaxed precision");
    const SpirvValue x = get(state, instruction.operands[0]);
    const SpirvValue y = get(state, instruction.operands[1]);
    for (const int half : {0, 1}) {
      for (size_t i = 0; i < x.scalars.size(); ++i) {
        const int width = x.scalars[i].bits.width();
        const auto wide = [&](Term bits) {
          return extend(bits, 2 * width, opcode == S::OpSMulExtended);
        };
        result.scalars.push_back(
            {bit_field(wide(x.scalars[i].bits) * wide(y.scalars[i].bits), half * width, width),
             first_poison(x.scalars[i].poison, y.scalars[i].poison)});
      }
    }
    return result;
  }
  if (opcode != S::OpBitcast && opcode != S::OpAny && opcode != S::OpAll) return std::nullopt;
  SpirvValue source = get(state, instruction.operands[0]);
  const std::vector<int> result_widths = widths(instruction.type);
  if (source.variable != 0) throw Unmodelled("casts a pointer");
  if (is_relaxed(module_, instruction.result))
    source = relax(source, module_[instruction.operands[0]].type, true, instruction);
  loosen_special_floats(module_, module_[instruction.operands[0]].type, source);
  if (opcode == S::OpBitcast && result_widths.size() == source.scalars.size()) return source;
  SpirvScalar all = source.scalars[0];
  for (const SpirvScalar& lane : std::span(source.scalars).subspan(1)) {
    all.bits = opcode == S::OpBitcast ? concatenate(lane.bits, all.bits)
               : opcode == S::OpAny   ? all.bits | lane.bits
                                      : all.bits & lane.bits;
    all.poison = first_poison(all.poison, lane.poison);
  }
  for (const int width : result_widths) {
    const int low = width * static_cast<int>(result.scalars.size());
    result.scalars.push_back({bit_field(all.bits, low, width), all.poison});
  }
  return result;
}

SpirvValue SpirvValues::lane_by_lane(const SpirvState& state, const SpirvInstruction& instruction) {
  const S opcode = instruction.opcode;
  const auto between = [&](S first, S last) { return opcode >= first && opcode <= last; };
  const size_t first_id = opcode == S::OpExtInst ? 2 : 0;
  // In these ranges every operand is an id.
  if (!(opcode == S::OpExtInst || between(S::OpConvertFToU, S::OpFConvert) ||
        between(S::OpSNegate, S::OpVectorTimesScalar) || between(S::OpIsNan, S::OpBitCount)) ||
      instruction.operands.size() <= first_id) {
    throw Unmodelled("uses " + opcode_name(opcode));
  }
  std::vector<SpirvValue> operands;
  for (const SpirvId id : std::span(instruction.operands).subspan(first_id)) {
    operands.push_back(get(state, id));
    if (operands.back().variable != 0)
      throw Unmodelled("passes a pointer to " + opcode_name(opcode));
  }
  const bool has_relaxed_operands = is_relaxed(module_, instruction.result);
  for (size_t i = 0; has_relaxed_operands && i < operands.size(); ++i) {
    for (SpirvScalar& scalar : operands[i].scalars)
      poison_if_relaxed(scalar, exceeds_relaxed_operation(module_, instruction, i, scalar.bits),
                        instruction);
  }
  SpirvValue result;
  for (size_t lane = 0, count = widths(instruction.type).size(); lane < count; ++lane) {
    std::vector<Term> bits;
    Term poison = builder_.constant(kSiteWidth, 0);
    for (const SpirvValue& operand : operands) {
      const SpirvScalar& scalar = lane_of(operand, std::min(lane, operand.scalars.size() - 1));
      bits.push_back(scalar.bits);
      poison = first_poison(poison, scalar.poison);
    }
    if (is_integer_division(opcode) && divide) {
      result.scalars.push_back(defined(
          divide(state, instruction, lane_of(operands[0], lane), lane_of(operands[1], lane))));
      continue;
    }
    // A divisor that could be anything could be zero.
    if (is_integer_division(opcode)) stop_at(state, lane_of(operands[1], lane).poison);
    const SpirvResult outcome = lift_spirv_operation(module_, instruction, bits, env_);
    for (const SpirvFault& fault : outcome.faults) {
      if (fault.condition.is(0)) continue;
      // An operand that is already poison is the cause of whatever its bits lead to.
      const Term made = select(fault.condition,
                               first_poison(poison, site(fault.hazard, fault.cause, instruction)),
                               poison.like(0));
      if (fault.hazard == Hazard::Undefined) {
        stop_at(state, made);
      } else {
        poison = first_poison(poison, made);
      }
    }
    result.scalars.push_back({outcome.bits, poison});
  }
  return result;
}

}  // namespace modcheck
