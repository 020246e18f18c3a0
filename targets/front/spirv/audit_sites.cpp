#include "targets/front/spirv/audit_sites.h"

namespace modcheck {

using S = spv::Op;

bool divides(const SpirvInstruction& instruction) {
  return is_integer_division(instruction.opcode == S::OpSpecConstantOp
                                 ? static_cast<S>(instruction.operands[0])
                                 : instruction.opcode);
}

bool is_derived_constant(const SpirvInstruction& instruction) {
  return instruction.opcode == S::OpSpecConstantOp ||
         instruction.opcode == S::OpSpecConstantComposite;
}

std::vector<SpirvId> unguarded_constants(const SpirvModule& module) {
  std::set<SpirvId> in_declarations;
  std::set<SpirvId> in_code;
  for (const auto& entry : module.functions()) in_code.merge(module.ids_used_by(entry.first));
  for (const SpirvInstruction& instruction : module.instructions()) {
    if (instruction.opcode == S::OpFunction) break;
    const bool declares = instruction.opcode == S::OpExecutionModeId ||
                          (instruction.result != 0 && instruction.opcode != S::OpExtInst);
    if (!declares) continue;
    (is_derived_constant(instruction) ? in_code : in_declarations)
        .insert(instruction.ids.begin(), instruction.ids.end());
  }
  std::vector<SpirvId> constants;
  for (const SpirvInstruction& constant : module.instructions()) {
    if (is_derived_constant(constant) &&
        (in_declarations.contains(constant.result) || !in_code.contains(constant.result)))
      constants.push_back(constant.result);
  }
  return constants;
}

std::set<SpirvId> divisions_in_constant(const SpirvModule& module, SpirvId constant) {
  std::set<SpirvId> divisions;
  std::set<SpirvId> seen;
  for (std::vector<SpirvId> pending{constant}; !pending.empty();) {
    const SpirvInstruction& part = module[pending.back()];
    pending.pop_back();
    if (!is_derived_constant(part) || !seen.insert(part.result).second) continue;
    if (divides(part)) divisions.insert(part.result);
    pending.append_range(part.ids);
  }
  return divisions;
}

std::set<SpirvId> divisions_of_other_stages(const SpirvModule& module) {
  std::set<SpirvId> functions;
  for (const SpirvInstruction& entry : module.instructions()) {
    if (entry.opcode == S::OpEntryPoint && !is_compute_entry(entry))
      functions.merge(module.call_tree(entry.operands[1]));
  }
  std::set<SpirvId> divisions;
  for (const SpirvId function : functions) {
    for (const SpirvId id : module.ids_used_by(function))
      divisions.merge(divisions_in_constant(module, id));
    for (const SpirvBlock& block : module.functions().at(function).blocks) {
      for (const SpirvInstruction* instruction : block.instructions) {
        if (divides(*instruction)) divisions.insert(instruction->result);
      }
    }
  }
  return divisions;
}

}  // namespace modcheck
