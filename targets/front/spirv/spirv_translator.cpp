#include "targets/front/spirv/spirv_translator.h"

#include <llvm/IR/CFG.h>

#include "targets/front/spirv/relaxed_precision.h"
#include "targets/front/spirv/spirv_features.h"
#include "targets/routine/checks/explicit_checks.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

using S = spv::Op;
using llvm::Value;

void SpirvTranslator::specialise(const SpirvInterface& interface,
                                 const std::map<uint32_t, Bits>& given) {
  for (const SpecialisationConstant& constant : interface.constants()) {
    if (!given.contains(constant.number)) continue;
    const Bits bits = given.at(constant.number);
    values_.known[constant.id] = {{code_.defined(
        code_.number(module_[constant.id].type, constant.type ? bits : Bits{bits != 0}))}};
  }
}

void SpirvTranslator::translate_function(SpirvId function) {
  const SpirvInstruction& definition = module_[function];
  for (const SpirvInstruction& variable : module_.instructions()) {
    if (variable.opcode != S::OpVariable ||
        module_.storage_of(variable.result) != spv::StorageClass::Private)
      continue;
    try {
      // The rest of the shader may have left anything in a global.
      variables_.declare(variable.result, values_.undefined(module_.pointee(variable.type),
                                                            "reads the global variable " +
                                                                module_.name_of(variable.result),
                                                            variable, Hazard::Unmodelled));
    } catch (const Unmodelled&) {
      continue;  // An access to it then counts as external.
    }
  }
  if (const SpirvInstruction* unknown = find_unknown_feature(module_))
    code_.stop_at(code_.site(Hazard::Unmodelled, describe_unknown_feature(*unknown), *unknown));
  std::vector<SpirvValue> arguments;
  for (const auto& [parameter, given] :
       llvm::zip(module_.functions().at(function).parameters, code_.function.args())) {
    const SpirvValue operand{
        {code_.defined(ir_.CreateBitCast(&given, code_.type_of(definition.type)))}};
    const bool by_pointer = module_.pointee(parameter->type) != parameter->type;
    if (by_pointer) variables_.declare(parameter->result, operand);
    arguments.push_back(by_pointer ? SpirvValue{.variable = parameter->result} : operand);
  }
  const SpirvScalar result = call(function, arguments).scalars.at(0);
  code_.stop_at(result.poison);
  ir_.CreateRet(ir_.CreateBitCast(result.bits, code_.function.getReturnType()));
  code_.finish();
}

SpirvTranslator::Lanes3 SpirvTranslator::workgroup_size(const EntryPoint& entry) {
  std::vector<Value*> size;
  // A constant that is decorated as the size overrides the execution mode, and comes after it.
  for (const SpirvInstruction& instruction : module_.instructions()) {
    const std::span<const uint32_t> words = instruction.operands;
    const bool by_id = instruction.opcode == S::OpExecutionModeId;
    if ((by_id || instruction.opcode == S::OpExecutionMode) && words[0] == entry.function &&
        static_cast<spv::ExecutionMode>(words[1]) ==
            (by_id ? spv::ExecutionMode::LocalSizeId : spv::ExecutionMode::LocalSize)) {
      for (const uint32_t word : words.subspan(2))
        size.push_back(
            by_id ? ir_.CreateZExtOrTrunc(values_.get(word).scalars.at(0).bits, ir_.getInt32Ty())
                  : ir_.getInt32(word));
    } else if (instruction.opcode != S::OpVariable &&
               module_.decoration(instruction.result, spv::Decoration::BuiltIn) ==
                   std::to_underlying(spv::BuiltIn::WorkgroupSize)) {
      size.clear();
      for (const SpirvScalar& scalar : values_.get(instruction.result).scalars)
        size.push_back(scalar.bits);
    }
  }
  if (size.size() != 3 || llvm::is_contained(size, ir_.getInt32(0)))
    throw Unmodelled("has no workgroup size");
  return {size[0], size[1], size[2]};
}

std::vector<Value*> SpirvTranslator::builtin(spv::BuiltIn which, const Lanes3& size) {
  const auto place_in = [&](Value* row, size_t i) {
    Value* start = ir_.CreateMul(row, size[i]);
    return ir_.CreateAdd(start, read_register(ir_, Register::Thread, i));
  };
  if (which == spv::BuiltIn::LocalInvocationIndex)
    return {place_in(place_in(read_register(ir_, Register::Thread, 2), 1), 0)};
  std::vector<Value*> lanes;
  for (size_t i = 0; i < 3; ++i) {
    if (which == spv::BuiltIn::WorkgroupSize) lanes.push_back(size[i]);
    if (which == spv::BuiltIn::LocalInvocationId)
      lanes.push_back(read_register(ir_, Register::Thread, i));
    if (which == spv::BuiltIn::NumWorkgroups)
      lanes.push_back(read_register(ir_, Register::GridSize, i));
    if (which == spv::BuiltIn::WorkgroupId) lanes.push_back(read_register(ir_, Register::Block, i));
    if (which == spv::BuiltIn::GlobalInvocationId)
      lanes.push_back(place_in(read_register(ir_, Register::Block, i), i));
  }
  return lanes;
}

void SpirvTranslator::translate_entry(const EntryPoint& entry, const Lanes3& size) {
  for (const SpirvInstruction& variable : module_.instructions()) {
    if (variable.opcode != S::OpVariable) continue;
    try {
      const auto which = module_.decoration(variable.result, spv::Decoration::BuiltIn);
      SpirvValue value;
      for (Value* bits :
           which ? builtin(static_cast<spv::BuiltIn>(*which), size) : std::vector<Value*>{})
        value.scalars.push_back(code_.defined(bits));
      if (module_.storage_of(variable.result) == spv::StorageClass::Private)
        value = initial_value(variable);
      if (!value.scalars.empty()) variables_.declare(variable.result, value);
    } catch (const Unmodelled&) {
      continue;  // An access to it then counts as external.
    }
  }
  call(entry.function, {});
  ir_.CreateRetVoid();
  code_.finish();
}

Value* SpirvTranslator::decide(SpirvScalar selector) {
  code_.stop_at(selector.poison);
  return selector.bits;
}

SpirvValue SpirvTranslator::load_external(const SpirvValue& pointer,
                                          const SpirvInstruction& /*access*/) {
  throw Unmodelled("reads the global variable " + module_.variable_name(pointer.variable));
}

void SpirvTranslator::store_external(const SpirvValue& pointer, const SpirvValue& /*value*/,
                                     const SpirvInstruction& /*access*/) {
  throw Unmodelled("writes the global variable " + module_.variable_name(pointer.variable));
}

SpirvValue SpirvTranslator::call(SpirvId function, const std::vector<SpirvValue>& arguments) {
  Frame frame{module_.functions().at(function)};
  if (depth_ == kMaxCallDepth || frame.function.blocks.empty())
    throw Unmodelled("calls a function that is missing or too deeply nested");
  // A result, like that of a phi, is handed on through a variable of its own id.
  const SpirvInstruction& definition = module_[function];
  const bool has_result = module_[definition.type].opcode != S::OpTypeVoid;
  if (has_result) variables_.declare(function, values_.zero(definition.type));
  for (const auto& [parameter, argument] : llvm::zip(frame.function.parameters, arguments))
    values_.known[parameter->result] = argument;
  for (const SpirvBlock& block : frame.function.blocks) {
    for (const SpirvInstruction* phi : block.instructions) {
      if (phi->opcode == S::OpPhi) variables_.forget(phi->result);
    }
  }
  frame.end = code_.add_block();
  ir_.CreateBr(frame.blocks[frame.function.blocks[0].label] = code_.add_block());
  ++depth_;
  for (const SpirvBlock& block : frame.function.blocks) {
    if (frame.blocks.contains(block.label)) translate_block(frame, block);
  }
  --depth_;
  ir_.SetInsertPoint(frame.end);
  return has_result ? variables_.load({.variable = function}, definition) : SpirvValue{};
}

void SpirvTranslator::translate_block(Frame& frame, const SpirvBlock& block) {
  ir_.SetInsertPoint(frame.blocks.at(block.label));
  for (const SpirvInstruction* instruction : block.instructions) {
    try {
      code_.begin(*instruction);
      if (instruction == block.instructions.back()) return leave(frame, block.label, *instruction);
      step(*instruction);
    } catch (const Unmodelled& gap) {
      return code_.give_up(gap.what(), *instruction);
    }
  }
}

void SpirvTranslator::leave(Frame& frame, SpirvId label, const SpirvInstruction& terminator) {
  const std::vector<uint32_t>& words = terminator.operands;
  const bool chooses =
      terminator.opcode == S::OpBranchConditional || terminator.opcode == S::OpSwitch;
  Value* selector = chooses ? decide(values_.get(words[0]).scalars.at(0)) : nullptr;
  std::vector<llvm::BasicBlock*> targets;
  for (const SpirvId to : module_.successors(terminator)) targets.push_back(jump(frame, label, to));
  switch (terminator.opcode) {
    case S::OpReturnValue:
      variables_.store({.variable = frame.function.definition->result}, values_.get(words[0]),
                       terminator);
      [[fallthrough]];
    case S::OpReturn: ir_.CreateBr(frame.end); break;
    case S::OpBranch: ir_.CreateBr(targets[0]); break;
    case S::OpBranchConditional: ir_.CreateCondBr(selector, targets[0], targets[1]); break;
    case S::OpSwitch: {
      const bool is_wide = selector->getType()->getIntegerBitWidth() > 32;
      llvm::SwitchInst* choice = ir_.CreateSwitch(selector, targets[0]);
      for (size_t i = 1; i < targets.size(); ++i) {
        const size_t word = 2 + (i - 1) * (is_wide ? 3 : 2);
        auto* value = llvm::cast<llvm::ConstantInt>(like(
            selector,
            static_cast<int64_t>(words[word] | (is_wide ? uint64_t{words[word + 1]} << 32 : 0))));
        if (choice->findCaseValue(value) == choice->case_default())
          choice->addCase(value, targets[i]);
      }
      break;
    }
    case S::OpUnreachable:
      code_.stop_at(code_.site(Hazard::Undefined, kReachesUnreachable, terminator));
      ir_.CreateUnreachable();
      break;
    default: throw Unmodelled("uses " + opcode_name(terminator.opcode));
  }
}

llvm::BasicBlock* SpirvTranslator::jump(Frame& frame, SpirvId from, SpirvId to) {
  for (const SpirvInstruction* phi :
       std::ranges::find(frame.function.blocks, to, &SpirvBlock::label)->instructions) {
    if (phi->opcode != S::OpPhi) continue;
    for (size_t i = 0; i < phi->operands.size(); i += 2) {
      if (phi->operands[i + 1] != from) continue;
      const SpirvValue value = values_.get(phi->operands[i]);
      if (value.variable != 0) throw Unmodelled("chooses between pointers");
      if (!variables_.contains(phi->result)) variables_.declare(phi->result, value);
      variables_.store({.variable = phi->result}, value, *phi);
    }
  }
  const auto [place, is_new] = frame.blocks.try_emplace(to);
  if (is_new) place->second = code_.add_block();
  return place->second;
}

SpirvValue SpirvTranslator::pointer_at(SpirvId id) {
  SpirvValue pointer = values_.get(id);
  if (pointer.variable == 0) throw Unmodelled("follows a pointer that it has computed");
  for (SpirvScalar& index : pointer.scalars) {
    if (index.poison != code_.clean()) index.bits = decide(index);
  }
  return pointer;
}

void SpirvTranslator::step(const SpirvInstruction& instruction) {
  const std::span<const uint32_t> words = instruction.operands;
  SpirvValue result;
  switch (instruction.opcode) {
    case S::OpNop:
    case S::OpSelectionMerge:
    case S::OpLoopMerge: return;
    case S::OpPhi: result = variables_.load({.variable = instruction.result}, instruction); break;
    case S::OpVariable:
      variables_.forget(instruction.result);
      return variables_.declare(instruction.result, initial_value(instruction));
    case S::OpStore: {
      const SpirvValue pointer = pointer_at(words[0]);
      SpirvValue value = values_.get(words[1]);
      if (module_.has_relaxed_precision() && is_relaxed_place(module_, words[0]))
        value = values_.relax(value, module_[words[1]].type, true, instruction);
      if (value.variable != 0) throw Unmodelled("stores a pointer");
      return variables_.contains(pointer.variable) ? variables_.store(pointer, value, instruction)
                                                   : store_external(pointer, value, instruction);
    }
    case S::OpLoad: {
      const SpirvValue pointer = pointer_at(words[0]);
      result = variables_.contains(pointer.variable) ? variables_.load(pointer, instruction)
                                                     : load_external(pointer, instruction);
      break;
    }
    case S::OpAccessChain:
    case S::OpInBoundsAccessChain:
      result = values_.get(words[0]);
      for (const SpirvId index : words.subspan(1))
        result.scalars.push_back(values_.get(index).scalars.at(0));
      break;
    case S::OpFunctionCall: {
      std::vector<SpirvValue> arguments;
      for (const SpirvId id : words.subspan(1)) arguments.push_back(values_.get(id));
      result = call(words[0], arguments);
      break;
    }
    case S::OpExtInst:
      if (module_[words[0]].text_at(0).starts_with("NonSemantic.")) return;
      [[fallthrough]];
    default: result = values_.compute(instruction);
  }
  values_.known[instruction.result] = std::move(result);
}

SpirvValue SpirvTranslator::initial_value(const SpirvInstruction& variable) {
  if (variable.operands.size() > 1) return values_.get(variable.operands[1]);
  return values_.undefined(module_.pointee(variable.type),
                           "`" + module_.name_of(variable.result) + "` is used before it is set",
                           variable);
}

}  // namespace modcheck
