#include "targets/front/spirv/spirv_printer.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <spirv/unified1/GLSL.std.450.h>

#include <span>

#include "oracle/value.h"

namespace modcheck {

namespace {

using S = spv::Op;

constexpr int kDepth = 4;

std::string print(const SpirvModule& module, SpirvId id, int depth);

std::string print_place(const SpirvModule& module, const SpirvInstruction& chain, int depth) {
  std::string text = module.name_of(chain.operands[0]);
  SpirvId type = module.pointee(module[chain.operands[0]].type);
  for (const SpirvId index : std::span(chain.operands).subspan(1)) {
    const bool is_fixed = module[index].opcode == S::OpConstant;
    const uint32_t number = is_fixed ? module[index].operands[0] : 0;
    if (module[type].opcode == S::OpTypeStruct) {
      const std::string member = module.member_name(type, number);
      text += (text.empty() || member.empty() ? "" : ".") + member;
    } else if (module[type].opcode == S::OpTypeVector && is_fixed && number < 4) {
      text += fmt::format(".{}", "xyzw"[number]);
    } else {
      text += "[" + print(module, index, depth - 1) + "]";
    }
    type = module.member_type(type, number);
  }
  return text;
}

std::string print(const SpirvModule& module, SpirvId id, int depth) {
  static const std::map<S, std::string_view> kOperators{{S::OpIAdd, "+"},
                                                        {S::OpISub, "-"},
                                                        {S::OpIMul, "*"},
                                                        {S::OpUDiv, "/"},
                                                        {S::OpSDiv, "/"},
                                                        {S::OpUMod, "%"},
                                                        {S::OpSRem, "%"},
                                                        {S::OpSMod, "%"},
                                                        {S::OpShiftLeftLogical, "<<"},
                                                        {S::OpShiftRightLogical, ">>"},
                                                        {S::OpShiftRightArithmetic, ">>"},
                                                        {S::OpBitwiseAnd, "&"},
                                                        {S::OpBitwiseOr, "|"},
                                                        {S::OpBitwiseXor, "^"}};
  static const std::map<uint32_t, std::string_view> kFunctions{
      {GLSLstd450SAbs, "abs"},    {GLSLstd450SMin, "min"}, {GLSLstd450UMin, "min"},
      {GLSLstd450SMax, "max"},    {GLSLstd450UMax, "max"}, {GLSLstd450SClamp, "clamp"},
      {GLSLstd450UClamp, "clamp"}};
  const SpirvInstruction& instruction = module[id];
  const bool is_folded = instruction.opcode == S::OpSpecConstantOp;
  const auto words = std::span(instruction.operands).subspan(is_folded ? 1 : 0);
  if (depth < kDepth && !module.name_of(id).empty()) return module.name_of(id);
  const auto symbol =
      kOperators.find(is_folded ? static_cast<S>(instruction.operands[0]) : instruction.opcode);
  if (symbol != kOperators.end() && depth > 0) {
    const std::string text = fmt::format("{} {} {}", print(module, words[0], depth - 1),
                                         symbol->second, print(module, words[1], depth - 1));
    return depth == kDepth ? text : "(" + text + ")";
  }
  if (instruction.opcode == S::OpConstant) {
    const Type type = module.number_type(instruction.type).value();
    return format_value(
        type, (words[0] | (words.size() > 1 ? Bits{words[1]} << 32 : 0)) & all_ones(type));
  }
  if (depth > -kDepth) {
    const bool passes_on = instruction.opcode == S::OpLoad || instruction.opcode == S::OpBitcast ||
                           instruction.opcode == S::OpSConvert ||
                           instruction.opcode == S::OpUConvert;
    if (passes_on) return print(module, words[0], std::min(depth, kDepth) - 1);
    if (instruction.opcode == S::OpFunctionCall)
      return module.name_of(words[0]).substr(0, module.name_of(words[0]).find('(')) + "(...)";
    if (instruction.opcode == S::OpExtInst && kFunctions.contains(words[1]) && depth > 0) {
      std::vector<std::string> arguments;
      for (const SpirvId argument : words.subspan(2))
        arguments.push_back(print(module, argument, std::min(depth, kDepth) - 1));
      return fmt::format("{}({})", kFunctions.at(words[1]), fmt::join(arguments, ", "));
    }
    if (instruction.opcode == S::OpCompositeConstruct && !words.empty() &&
        std::ranges::count(words, words[0]) == std::ssize(words))
      return print(module, words[0], depth - 1);
    if (is_access_chain(instruction.opcode)) return print_place(module, instruction, depth);
    if (instruction.opcode == S::OpCompositeExtract &&
        module[module[words[0]].type].opcode == S::OpTypeVector && words[1] < 4)
      return fmt::format("{}.{}", print(module, words[0], depth - 1), "xyzw"[words[1]]);
  }
  return fmt::format("%{}", id);
}

}  // namespace

std::string expression_of(const SpirvModule& module, SpirvId id) {
  const SpirvInstruction& instruction = module[id];
  // With no line to go by, the id finds the instruction in a disassembly.
  const bool needs_id = instruction.location.line == 0 || instruction.opcode == S::OpSpecConstantOp;
  return (needs_id ? fmt::format("%{} = ", id) : "") + print(module, id, kDepth);
}

}  // namespace modcheck
