#include "targets/spirv/spirv_module.h"

#include <fmt/format.h>

#include <cstring>
#include <set>
#include <spirv-tools/libspirv.hpp>

#include "oracle/errors.h"
#include "targets/lifting/source_excerpts.h"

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
  static_cast<std::vector<SpirvInstruction>*>(list)->push_back(
      {.opcode = static_cast<S>(parsed->opcode),
       .type = parsed->type_id,
       .result = parsed->result_id,
       .operands = {parsed->words + skipped, parsed->words + parsed->num_words}});
  return SPV_SUCCESS;
}

}  // namespace

std::string SpirvInstruction::text_at(size_t operand) const {
  return reinterpret_cast<const char*>(&operands.at(operand));
}

std::string opcode_name(S opcode) {
  return std::string("Op") + spvOpcodeString(static_cast<uint32_t>(opcode));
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
  for (auto& entry : functions_) {
    order_blocks(entry.second);
    find_long_lived(entry.second);
  }
}

void SpirvModule::find_long_lived(const SpirvFunction& function) {
  for (const SpirvInstruction* parameter : function.parameters)
    long_lived_.insert(parameter->result);
  for (const SpirvBlock& block : function.blocks) {
    std::set<SpirvId> own;
    for (const SpirvInstruction* instruction : block.instructions) {
      for (const uint32_t word : instruction->operands) {
        if (instruction->opcode == S::OpPhi || !own.contains(word)) long_lived_.insert(word);
      }
      own.insert(instruction->result);
    }
  }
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

/// Visits later blocks first, so that a loop's body comes before the code after the loop.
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

std::vector<std::string> SpirvModule::source_files() const {
  std::vector<std::string> files;
  for (const SpirvInstruction& instruction : instructions_) {
    if (instruction.opcode == S::OpSource && instruction.operands.size() > 2)
      files.push_back((*this)[instruction.operands[2]].text_at(0));
  }
  return files;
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

SpirvId SpirvModule::member_type(SpirvId type, uint32_t index) const {
  const SpirvInstruction& definition = (*this)[type];
  return definition.operands.at(definition.opcode == S::OpTypeStruct ? index : 0);
}

}  // namespace modcheck
