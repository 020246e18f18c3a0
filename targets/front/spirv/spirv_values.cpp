#include "targets/front/spirv/spirv_values.h"

#include <algorithm>

#include "targets/front/spirv/relaxed_precision.h"
#include "targets/front/spirv/spirv_operations.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {
namespace {

using S = spv::Op;
using llvm::Value;

/// The most scalars in a value, and in any type.
constexpr size_t kMaxScalars = 4096;
constexpr size_t kMaxStoredScalars = 1 << 16;

void append(SpirvValue& whole, const SpirvValue& part) { whole.scalars.append_range(part.scalars); }

/// A scalar operand serves every lane.
const SpirvScalar& lane_of(const SpirvValue& value, size_t lane) {
  return value.scalars.at(std::min(lane, value.scalars.size() - 1));
}

}  // namespace

uint32_t SpirvValues::member_count(SpirvId type) {
  const SpirvInstruction& definition = module_[type];
  if (definition.opcode == S::OpTypeStruct) return definition.operands.size();
  if (definition.opcode == S::OpTypeVector || definition.opcode == S::OpTypeMatrix)
    return definition.operands[1];
  if (definition.opcode != S::OpTypeArray) return 0;
  const auto* length =
      llvm::dyn_cast<llvm::ConstantInt>(get(definition.operands[1]).scalars.at(0).bits);
  if (length == nullptr || length->isZero())
    throw Unmodelled("has an array whose length is not fixed");
  return length->getLimitedValue(UINT32_MAX);
}

size_t SpirvValues::scalar_count(SpirvId type) {
  if (const auto found = scalar_counts_.find(type); found != scalar_counts_.end())
    return found->second;
  const uint32_t members = member_count(type);
  const size_t count = members == 0 ? 1 : member_offset(type, members);
  if (count > kMaxStoredScalars) throw Unmodelled("has a very large variable");
  return scalar_counts_[type] = count;
}

size_t SpirvValues::member_offset(SpirvId type, uint32_t index) {
  if (module_[type].opcode != S::OpTypeStruct)
    return index * scalar_count(module_.member_type(type, 0));
  size_t offset = 0;
  for (uint32_t i = 0; i < index; ++i) offset += scalar_count(module_.member_type(type, i));
  return offset;
}

std::vector<llvm::Type*> SpirvValues::types(SpirvId type) {
  if (scalar_count(type) > kMaxScalars) throw Unmodelled("has a very large variable");
  const uint32_t count = member_count(type);
  if (count == 0) return {code_.type_of(type)};
  std::vector<llvm::Type*> all;
  for (uint32_t i = 0; i < count; ++i) all.append_range(types(module_.member_type(type, i)));
  return all;
}

std::ptrdiff_t SpirvValues::path_offset(SpirvId type, std::span<const uint32_t> path) {
  size_t offset = 0;
  for (const uint32_t index : path) {
    if (index >= member_count(type)) throw Unmodelled("names a member that an array may lack");
    offset += member_offset(type, index);
    type = module_.member_type(type, index);
  }
  return static_cast<std::ptrdiff_t>(offset);
}

SpirvValue SpirvValues::zero(SpirvId type) {
  SpirvValue value;
  for (llvm::Type* lane : types(type))
    value.scalars.push_back(code_.defined(llvm::Constant::getNullValue(lane)));
  return value;
}

SpirvValue SpirvValues::undefined(SpirvId type, std::string_view cause,
                                  const SpirvInstruction& where, Hazard hazard) {
  SpirvValue value = zero(type);
  Value* poison = code_.site(hazard, cause, where);
  for (SpirvScalar& scalar : value.scalars) scalar.poison = poison;
  return value;
}

SpirvValue SpirvValues::get(SpirvId id) {
  const auto found = known.find(id);
  SpirvValue value = found != known.end() ? found->second : constant(module_[id]);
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
  for (uint32_t i = 0; i < count; ++i)
    relax(rest, module_.member_type(type, i),
          is_relaxed || module_.decoration(type, spv::Decoration::RelaxedPrecision, i), where);
  if (count > 0 || rest.empty()) return;
  if (const std::optional<Type> number = module_.number_type(type); number && is_relaxed)
    poison_if_relaxed(rest[0], exceeds_relaxed_range(ir_, rest[0].bits, *number), where);
  rest = rest.subspan(1);
}

void SpirvValues::poison_if_relaxed(SpirvScalar& scalar, Value* exceeds,
                                    const SpirvInstruction& where) {
  if (exceeds == ir_.getFalse()) return;
  Value* lost =
      code_.site(Hazard::Unmodelled,
                 "needs more than the 16 bits that mediump or RelaxedPrecision promises", where);
  scalar.poison = code_.first(scalar.poison, code_.select(exceeds, lost, code_.clean()));
}

SpirvValue SpirvValues::constant(const SpirvInstruction& definition) {
  SpirvValue value;
  if (const std::optional<Bits> bits = literal_of(definition))
    return {{code_.defined(code_.number(definition.type, *bits))}};
  switch (definition.opcode) {
    case S::OpVariable: return {.variable = definition.result};
    case S::OpUndef: return undefined(definition.type, "an undefined value", definition);
    case S::OpConstantNull: return zero(definition.type);
    case S::OpConstantComposite:
    case S::OpSpecConstantComposite:
      for (const SpirvId part : definition.operands) append(value, get(part));
      if (value.scalars.size() != types(definition.type).size())
        throw Unmodelled("has a constant of another length than its array");
      return value;
    case S::OpSpecConstantOp: {
      SpirvInstruction inner = definition;
      inner.opcode = static_cast<S>(definition.operands[0]);
      inner.operands.erase(inner.operands.begin());
      code_.count_work();
      return compute(inner);
    }
    default: throw Unmodelled("uses " + opcode_name(definition.opcode));
  }
}

SpirvValue SpirvValues::compute(const SpirvInstruction& instruction) {
  switch (instruction.opcode) {
    case S::OpUndef: return constant(instruction);
    case S::OpVectorExtractDynamic: return extract_lane(instruction);
    case S::OpUMulExtended:
    case S::OpSMulExtended: return wide_product(instruction);
    case S::OpBitcast:
    case S::OpAny:
    case S::OpAll: return across_lanes(instruction);
    default: break;
  }
  const std::optional<SpirvValue> moved = rearrange(instruction);
  if (moved && moved->variable == 0 && moved->scalars.size() != scalar_count(instruction.type))
    throw Unmodelled("has a value of another length than its array");
  return moved ? *moved : lane_by_lane(instruction);
}

std::optional<SpirvValue> SpirvValues::rearrange(const SpirvInstruction& instruction) {
  const std::span<const uint32_t> words = instruction.operands;
  SpirvValue result;
  switch (instruction.opcode) {
    case S::OpCopyObject:
    case S::OpCopyLogical: return get(words[0]);
    case S::OpCompositeConstruct:
      types(instruction.type);
      for (const SpirvId part : words) append(result, get(part));
      return result;
    case S::OpCompositeExtract: {
      const SpirvValue whole = get(words[0]);
      std::copy_n(whole.scalars.begin() + path_offset(module_[words[0]].type, words.subspan(1)),
                  scalar_count(instruction.type), std::back_inserter(result.scalars));
      return result;
    }
    case S::OpCompositeInsert:
      result = get(words[1]);
      std::ranges::copy(get(words[0]).scalars,
                        result.scalars.begin() + path_offset(instruction.type, words.subspan(2)));
      return result;
    case S::OpVectorShuffle: {
      SpirvValue lanes = get(words[0]);
      append(lanes, get(words[1]));
      for (const uint32_t lane : words.subspan(2))
        append(result, lane < lanes.scalars.size() ? SpirvValue{{lanes.scalars[lane]}}
                                                   : undefined(module_.lane_type(instruction.type),
                                                               "an undefined lane", instruction));
      return result;
    }
    case S::OpSelect: {
      const SpirvValue conditions = get(words[0]);
      const SpirvValue if_true = get(words[1]);
      result = get(words[2]);
      if (result.variable != 0) throw Unmodelled("chooses between pointers");
      for (size_t i = 0; i < result.scalars.size(); ++i) {
        const SpirvScalar& condition = lane_of(conditions, i);
        SpirvScalar& lane = result.scalars[i];
        lane = code_.select(condition.bits, if_true.scalars[i], lane);
        lane.poison = code_.first(condition.poison, lane.poison);
      }
      return result;
    }
    default: return std::nullopt;
  }
}

SpirvValue SpirvValues::extract_lane(const SpirvInstruction& instruction) {
  const std::vector<SpirvScalar> lanes = get(instruction.operands[0]).scalars;
  const SpirvScalar index = get(instruction.operands[1]).scalars[0];
  Value* outside = code_.site(Hazard::Undefined, kBadIndex, instruction);
  Value* fault = code_.first(
      index.poison, code_.select(ir_.CreateICmpULT(index.bits, like(index.bits, std::ssize(lanes))),
                                 code_.clean(), outside));
  code_.stop_at(fault);
  SpirvScalar chosen = lanes[0];
  for (int i = 1; i < std::ssize(lanes); ++i)
    chosen = code_.select(ir_.CreateICmpEQ(index.bits, like(index.bits, i)), lanes[i], chosen);
  return {{{chosen.bits, code_.first(fault, chosen.poison)}}};
}

SpirvValue SpirvValues::wide_product(const SpirvInstruction& instruction) {
  if (is_relaxed(module_, instruction.result))
    throw Unmodelled("uses " + opcode_name(instruction.opcode) + " at relaxed precision");
  const std::vector<SpirvScalar> left = get(instruction.operands[0]).scalars;
  const std::vector<SpirvScalar> right = get(instruction.operands[1]).scalars;
  SpirvValue low;
  SpirvValue high;
  for (const auto& [x, y] : llvm::zip(left, right)) {
    llvm::Type* type = x.bits->getType();
    const auto wide = [&](Value* bits) {
      return ir_.CreateIntCast(bits, type->getExtendedType(),
                               instruction.opcode == S::OpSMulExtended);
    };
    Value* factor = wide(x.bits);
    Value* product = ir_.CreateMul(factor, wide(y.bits));
    Value* poison = code_.first(x.poison, y.poison);
    low.scalars.push_back({ir_.CreateTrunc(product, type), poison});
    high.scalars.push_back(
        {ir_.CreateTrunc(ir_.CreateLShr(product, type->getIntegerBitWidth()), type), poison});
  }
  append(low, high);
  return low;
}

SpirvValue SpirvValues::across_lanes(const SpirvInstruction& instruction) {
  SpirvValue source = get(instruction.operands[0]);
  const std::vector<llvm::Type*> lanes = types(instruction.type);
  if (source.variable != 0) throw Unmodelled("casts a pointer");
  if (is_relaxed(module_, instruction.result))
    source = relax(source, module_[instruction.operands[0]].type, true, instruction);
  for (SpirvScalar& lane : source.scalars) {
    if (!lane.bits->getType()->isFloatingPointTy()) continue;
    // Vulkan lets a device assume that no float is a NaN or infinite, and ignore the sign of zero.
    Value* loose = code_.loose(lane.bits);
    lane.bits = code_.select(ir_.createIsFPClass(lane.bits, llvm::fcNormal | llvm::fcSubnormal),
                             lane.bits, loose);
  }
  if (instruction.opcode == S::OpBitcast && lanes.size() == source.scalars.size()) {
    for (SpirvScalar& lane : source.scalars) lane.bits = ir_.CreateBitCast(lane.bits, lanes[0]);
    return source;
  }
  Value* poison = code_.clean();
  Value* vector = llvm::Constant::getNullValue(
      llvm::FixedVectorType::get(source.scalars[0].bits->getType(), source.scalars.size()));
  for (const auto& [i, lane] : llvm::enumerate(source.scalars)) {
    vector = ir_.CreateInsertElement(vector, lane.bits, i);
    poison = code_.first(poison, lane.poison);
  }
  if (instruction.opcode != S::OpBitcast)
    return {
        {{instruction.opcode == S::OpAny ? ir_.CreateOrReduce(vector) : ir_.CreateAndReduce(vector),
          poison}}};
  // The folder would leave a constant expression, which only some constants may be.
  vector = ir_.Insert(new llvm::BitCastInst(ir_.CreateFreeze(vector),
                                            llvm::FixedVectorType::get(lanes[0], lanes.size())));
  SpirvValue result;
  for (size_t i = 0; i < lanes.size(); ++i)
    result.scalars.push_back({ir_.CreateExtractElement(vector, i), poison});
  return result;
}

SpirvValue SpirvValues::lane_by_lane(const SpirvInstruction& instruction) {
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
    operands.push_back(get(id));
    if (operands.back().variable != 0)
      throw Unmodelled("passes a pointer to " + opcode_name(opcode));
  }
  const bool has_relaxed_operands = is_relaxed(module_, instruction.result);
  for (size_t i = 0; has_relaxed_operands && i < operands.size(); ++i) {
    for (SpirvScalar& scalar : operands[i].scalars)
      poison_if_relaxed(scalar,
                        exceeds_relaxed_operation(ir_, module_, instruction, i, scalar.bits),
                        instruction);
  }
  SpirvValue result;
  for (size_t lane = 0, count = types(instruction.type).size(); lane < count; ++lane) {
    std::vector<SpirvScalar> scalars;
    scalars.reserve(operands.size());
    for (const SpirvValue& operand : operands) scalars.push_back(lane_of(operand, lane));
    // A divisor that could be anything could be zero.
    if (is_integer_division(opcode)) code_.stop_at(scalars[1].poison);
    result.scalars.push_back(is_integer_division(opcode) && divide
                                 ? divide(instruction, scalars[0], scalars[1])
                                 : translate_operation(code_, instruction, scalars));
  }
  return result;
}

}  // namespace modcheck
