#include "targets/front/spirv/spirv_module.h"

#include <fmt/format.h>

#include <cstring>
#include <set>
#include <spirv-tools/libspirv.hpp>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {
namespace {

using S = spv::Op;

constexpr spv_target_env kEnvironment = SPV_ENV_VULKAN_1_3;

void validate(const std::vector<uint32_t>& words, const std::string& file) {
  spvtools::SpirvTools tools(kEnvironment);
  std::string complaint;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* text) { complaint += text; });
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  if (!tools.Validate(words.data(), words.size(), options)) {
    throw InputError(fmt::format("{} is not valid SPIR-V for Vulkan: {}", file, complaint));
  }
}

spv_result_t append_instruction(void* list, const spv_parsed_instruction_t* parsed) {
  const int skipped = 1 + int{parsed->type_id != 0} + int{parsed->result_id != 0};
  std::vector<SpirvId> ids;
  for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
    if (operand.type == SPV_OPERAND_TYPE_ID) ids.push_back(parsed->words[operand.offset]);
  }
  static_cast<std::vector<SpirvInstruction>*>(list)->push_back(
      {.opcode = static_cast<S>(parsed->opcode),
       .type = parsed->type_id,
       .result = parsed->result_id,
       .operands = {parsed->words + skipped, parsed->words + parsed->num_words},
       .ids = std::move(ids)});
  return SPV_SUCCESS;
}

}  // namespace

std::string SpirvInstruction::text_at(size_t operand) const {
  return reinterpret_cast<const char*>(&operands.at(operand));
}

const SpirvInstruction* SpirvBlock::loop_merge() const {
  const size_t size = instructions.size();
  return size > 1 && instructions[size - 2]->opcode == S::OpLoopMerge ? instructions[size - 2]
                                                                      : nullptr;
}

std::string opcode_name(S opcode) {
  return std::string("Op") + spvOpcodeString(static_cast<uint32_t>(opcode));
}

std::string disassemble(const SpirvInstruction& instruction) {
  std::vector<uint32_t> words{spv::MagicNumber, spv::Version, 0, UINT32_MAX, 0, 0};
  const size_t first = words.size() - 1;
  for (const SpirvId id : {instruction.type, instruction.result}) {
    if (id != 0) words.push_back(id);
  }
  words.append_range(instruction.operands);
  words[first] =
      (words.size() - first) << spv::WordCountShift | static_cast<uint32_t>(instruction.opcode);
  std::string text;
  const bool is_whole = spvtools::SpirvTools(kEnvironment)
                            .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  return is_whole ? std::string(trim(text)) : opcode_name(instruction.opcode);
}

std::optional<Bits> literal_of(const SpirvInstruction& definition) {
  const S opcode = definition.opcode;
  const std::vector<uint32_t>& words = definition.operands;
  if (opcode == S::OpConstant || opcode == S::OpSpecConstant)
    return words[0] | (words.size() > 1 ? Bits{words[1]} << 32 : 0);
  if (opcode == S::OpConstantTrue || opcode == S::OpSpecConstantTrue) return 1;
  return opcode == S::OpConstantFalse || opcode == S::OpSpecConstantFalse ? std::optional<Bits>(0)
                                                                          : std::nullopt;
}

bool is_compute_entry(const SpirvInstruction& instruction) {
  return instruction.opcode == S::OpEntryPoint &&
         static_cast<spv::ExecutionModel>(instruction.operands[0]) ==
             spv::ExecutionModel::GLCompute;
}

SpirvModule::SpirvModule(std::string_view binary, const std::string& file,
                         const std::vector<int>& lines)
    : file_(display_path(file)) {
  if (binary.size() % 4 != 0) {
    throw InputError(file + " is not valid SPIR-V: it ends in the middle of a word");
  }
  std::vector<uint32_t> words(binary.size() / 4);
  std::ranges::copy(binary, reinterpret_cast<char*>(words.data()));
  validate(words, file);
  const spvtools::Context context(kEnvironment);
  spvBinaryParse(context.CContext(), &instructions_, words.data(), words.size(), nullptr,
                 append_instruction, nullptr);
  index(lines);
  has_relaxed_precision_ = std::ranges::any_of(decorations_, [](const auto& entry) {
    return std::get<spv::Decoration>(entry.first) == spv::Decoration::RelaxedPrecision;
  });
  for (auto& entry : functions_) order_blocks(entry.second);
}

void SpirvModule::index(const std::vector<int>& lines) {
  SpirvFunction* function = nullptr;
  Location location{file_};
  for (SpirvInstruction& instruction : instructions_) {
    const std::vector<uint32_t>& operands = instruction.operands;
    instruction.location = location;
    if (location.line == 0 && lines.size() == instructions_.size())
      instruction.location.line = lines[&instruction - instructions_.data()];
    if (instruction.result != 0) definitions_[instruction.result] = &instruction;
    switch (instruction.opcode) {
      case S::OpName: names_[{operands[0], kWhole}] = instruction.text_at(1); break;
      case S::OpMemberName: names_[{operands[0], operands[1]}] = instruction.text_at(2); break;
      case S::OpMemberDecorate:
        decorations_[{operands[0], operands[1], static_cast<spv::Decoration>(operands[2])}] =
            operands.size() > 3 ? operands[3] : 0;
        break;
      case S::OpDecorate:
        decorations_[{operands[0], kWhole, static_cast<spv::Decoration>(operands[1])}] =
            operands.size() > 2 ? operands[2] : 0;
        break;
      case S::OpLine:
        location = {display_path((*this)[operands[0]].text_at(0)), static_cast<int>(operands[1]),
                    static_cast<int>(operands[2])};
        break;
      case S::OpNoLine: location = {file_}; break;
      case S::OpFunction:
        function = &functions_[instruction.result];
        function->definition = &instruction;
        break;
      case S::OpFunctionEnd:
        function = nullptr;
        location = {file_};
        break;
      default:
        if (function == nullptr) break;
        if (instruction.opcode == S::OpLabel) {
          function->blocks.push_back({instruction.result});
        } else {
          (function->blocks.empty() ? function->parameters : function->blocks.back().instructions)
              .push_back(&instruction);
        }
    }
  }
}

/// Visits a loop's merge block first, and otherwise later blocks, so that the loop's body comes
/// before the code after it.
void SpirvModule::order_blocks(SpirvFunction& function) const {
  if (function.blocks.empty()) return;
  std::map<SpirvId, size_t> places;
  for (size_t i = 0; i < function.blocks.size(); ++i) places[function.blocks[i].label] = i;
  std::vector<SpirvBlock> ordered;
  std::set<size_t> seen{0};
  std::vector<size_t> path{0};
  while (!path.empty()) {
    const SpirvBlock& block = function.blocks[path.back()];
    size_t next = 0;
    for (const SpirvId label : successors(*block.instructions.back())) {
      if (!seen.contains(places.at(label))) next = std::max(next, places.at(label));
    }
    const SpirvInstruction* merge = block.loop_merge();
    if (merge != nullptr && !seen.contains(places.at(merge->operands[0])))
      next = places.at(merge->operands[0]);
    if (next == 0) {
      ordered.push_back(block);
      path.pop_back();
    } else {
      seen.insert(next);
      path.push_back(next);
    }
  }
  function.blocks.assign(ordered.rbegin(), ordered.rend());
}

std::vector<SpirvId> SpirvModule::successors(const SpirvInstruction& terminator) const {
  const std::vector<uint32_t>& operands = terminator.operands;
  if (terminator.opcode == S::OpBranch) return {operands[0]};
  if (terminator.opcode == S::OpBranchConditional) return {operands[1], operands[2]};
  if (terminator.opcode != S::OpSwitch) return {};
  const size_t stride = (*this)[(*this)[operands[0]].type].operands[0] > 32 ? 3 : 2;
  std::vector<SpirvId> labels;
  for (size_t i = 1; i < operands.size(); i += stride) labels.push_back(operands[i]);
  return labels;
}

std::set<SpirvId> SpirvModule::ids_used_by(SpirvId function) const {
  std::set<SpirvId> used;
  for (const SpirvBlock& block : functions_.at(function).blocks) {
    for (const SpirvInstruction* instruction : block.instructions)
      used.insert(instruction->ids.begin(), instruction->ids.end());
  }
  return used;
}

std::set<SpirvId> SpirvModule::call_tree(SpirvId function) const {
  std::set<SpirvId> tree{function};
  for (std::vector<SpirvId> pending{function}; !pending.empty();) {
    const std::set<SpirvId> used = ids_used_by(pending.back());
    pending.pop_back();
    for (const SpirvId id : used) {
      if (functions_.contains(id) && tree.insert(id).second) pending.push_back(id);
    }
  }
  return tree;
}

SpirvId SpirvModule::root_of(uint32_t word) const {
  const auto found = definitions_.find(word);
  const SpirvInstruction* step = found == definitions_.end() ? nullptr : found->second;
  if (step == nullptr || step->type == 0 || pointee(step->type) == step->type) return 0;
  while (is_access_chain(step->opcode) || step->opcode == S::OpCopyObject)
    step = &(*this)[step->operands[0]];
  return step->opcode == S::OpVariable || step->opcode == S::OpFunctionParameter ? step->result : 0;
}

std::string SpirvModule::name_of(SpirvId id) const { return member_name(id, kWhole); }

std::string SpirvModule::variable_name(SpirvId variable) const {
  const std::string own = name_of(variable);
  return own.empty() ? name_of(pointee((*this)[variable].type)) : own;
}

spv::StorageClass SpirvModule::storage_of(SpirvId pointer) const {
  return static_cast<spv::StorageClass>((*this)[(*this)[pointer].type].operands[0]);
}

std::string SpirvModule::member_name(SpirvId type, uint32_t member) const {
  const auto found = names_.find({type, member});
  return found == names_.end() ? "" : found->second;
}

std::optional<uint32_t> SpirvModule::decoration(SpirvId id, spv::Decoration which,
                                                uint32_t member) const {
  const auto found = decorations_.find({id, member, which});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<Type> SpirvModule::number_type(SpirvId type) const {
  const SpirvInstruction& definition = (*this)[type];
  if (definition.opcode == S::OpTypeInt) {
    return integer_type(static_cast<int>(definition.operands[0]), definition.operands[1] != 0);
  }
  if (definition.opcode != S::OpTypeFloat) return std::nullopt;
  const uint32_t bits = definition.operands[0];
  return bits == 16 ? Type::F16 : bits == 32 ? Type::F32 : Type::F64;
}

SpirvId SpirvModule::pointee(SpirvId type) const {
  return (*this)[type].opcode == S::OpTypePointer ? (*this)[type].operands[1] : type;
}

SpirvId SpirvModule::lane_type(SpirvId type) const {
  return (*this)[type].opcode == S::OpTypeVector ? (*this)[type].operands[0] : type;
}

SpirvId SpirvModule::member_type(SpirvId type, uint32_t index) const {
  const SpirvInstruction& definition = (*this)[type];
  return definition.operands.at(definition.opcode == S::OpTypeStruct ? index : 0);
}

}  // namespace modcheck
