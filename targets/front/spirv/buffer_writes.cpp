#include "targets/front/spirv/buffer_writes.h"

#include <fmt/format.h>

namespace modcheck {

namespace {

using S = spv::Op;

std::string slot_name(uint32_t set, uint32_t binding) { return fmt::format("{}.{}", set, binding); }

/// Empty for a variable that is bound to nothing.
std::string slot_of(const SpirvModule& module, SpirvId variable) {
  const std::optional<uint32_t> binding = module.decoration(variable, spv::Decoration::Binding);
  const uint32_t set = module.decoration(variable, spv::Decoration::DescriptorSet).value_or(0);
  return binding ? slot_name(set, *binding) : "";
}

/// The member of its block that a pointer leads into, or kWhole.
uint32_t member_at(const SpirvModule& module, SpirvId pointer) {
  uint32_t member = SpirvModule::kWhole;
  for (const SpirvInstruction* step = &module[pointer];
       is_access_chain(step->opcode) || step->opcode == S::OpCopyObject;
       step = &module[step->operands[0]]) {
    if (step->operands.size() < 2) continue;
    const SpirvInstruction& index = module[step->operands[1]];
    member = index.opcode == S::OpConstant ? index.operands[0] : SpirvModule::kWhole;
  }
  return member;
}

}  // namespace

BufferWrites::BufferWrites(const SpirvModule& module, const SpirvInterface& interface)
    : module_(module), interface_(interface) {
  for (const SpirvInstruction& instruction : module.instructions()) {
    const S opcode = instruction.opcode;
    if (opcode == S::OpStore || opcode == S::OpCopyMemory ||
        opcode == S::OpCooperativeMatrixStoreNV || (is_atomic(opcode) && opcode != S::OpAtomicLoad))
      note_write(instruction);
  }
}

void BufferWrites::note_write(const SpirvInstruction& instruction) {
  const SpirvId pointer = instruction.operands[0];
  const SpirvId variable = module_.root_of(pointer);
  const spv::StorageClass storage = module_.storage_of(pointer);
  const bool is_chosen_at_run_time = variable == 0 || module_[variable].opcode != S::OpVariable;
  if (storage == spv::StorageClass::PhysicalStorageBuffer ||
      (storage == spv::StorageClass::StorageBuffer && is_chosen_at_run_time))
    writes_by_address_ = true;
  const std::string memory = slot_of(module_, variable);
  writers_[memory].insert(variable);
  if (is_atomic(instruction.opcode))
    atomics_[memory].emplace(variable, member_at(module_, pointer));
}

std::string BufferWrites::memory_of(const Resource& resource) {
  return resource.form == Resource::Form::Push ? "push" : slot_name(resource.set, resource.binding);
}

void BufferWrites::add(SpirvId variable) {
  if (variable != 0 && module_[variable].opcode == S::OpVariable) {
    ++counts_[slot_of(module_, variable)];
    return;
  }
  for (const Resource& resource : interface_.resources()) {
    if (resource.form == Resource::Form::Storage) ++counts_[memory_of(resource)];
  }
}

int BufferWrites::count(const Resource& resource, const Field& field) const {
  const std::string memory = memory_of(resource);
  const auto writers = writers_.find(memory);
  const bool has_other_writer =
      writes_by_address_ || (writers != writers_.end() &&
                             writers->second.size() > writers->second.count(resource.variable));
  const auto count = counts_.find(memory);
  return count == counts_.end() || (field.is_read_only && !has_other_writer) ? 0 : count->second;
}

bool BufferWrites::is_unsteady(const Resource& resource, const Field& field) const {
  const std::string memory = memory_of(resource);
  if (field.is_volatile || (field.is_coherent && writers_.contains(memory))) return true;
  const auto atomics = atomics_.find(memory);
  return atomics != atomics_.end() && std::ranges::any_of(atomics->second, [&](const auto& place) {
           return place.first != resource.variable || place.second == SpirvModule::kWhole ||
                  place.second == field.member;
         });
}

}  // namespace modcheck
