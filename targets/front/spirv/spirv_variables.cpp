#include "targets/front/spirv/spirv_variables.h"

#include "targets/routine/executor/limits.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {

using llvm::Value;

void SpirvVariables::declare(SpirvId variable, const SpirvValue& value) {
  std::vector<SpirvScalar>& slots = slots_[variable] = {};
  for (const SpirvScalar& scalar : value.scalars)
    write(slots.emplace_back(SpirvScalar{code_.add_slot(scalar.bits->getType()),
                                         code_.add_slot(scalar.poison->getType())}),
          scalar);
}

void SpirvVariables::declare_shared(SpirvId variable) {
  const size_t count = values_.scalar_count(code_.module.pointee(code_.module[variable].type));
  llvm::Type* type = llvm::ArrayType::get(llvm::ArrayType::get(ir_.getInt64Ty(), 2), count);
  shared_[variable] =
      new llvm::GlobalVariable(*code_.function.getParent(), type, false,
                               llvm::GlobalValue::InternalLinkage, llvm::UndefValue::get(type),
                               "shared", nullptr, llvm::GlobalValue::NotThreadLocal, kSharedSpace);
}

Value* SpirvVariables::check_indices(const SpirvValue& pointer, const SpirvInstruction& access) {
  const SpirvModule& module = code_.module;
  Value* fault = code_.clean();
  SpirvId type = module.pointee(module[pointer.variable].type);
  for (const auto& [index, poison] : pointer.scalars) {
    fault = code_.first(fault, poison);
    const uint32_t count = values_.member_count(type);
    Value* is_inside = count == 0 ? ir_.getTrue()
                                  : ir_.CreateICmpULT(ir_.CreateSExt(index, ir_.getInt64Ty()),
                                                      ir_.getInt64(count));
    if (is_inside != ir_.getTrue())
      fault = code_.first(fault, code_.select(is_inside, code_.clean(),
                                              code_.site(Hazard::Undefined, kBadIndex, access)));
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(index);
    type = module.member_type(type, fixed != nullptr ? fixed->getZExtValue() : 0);
  }
  code_.stop_at(fault);
  return fault;
}

SpirvVariables::Place SpirvVariables::locate(const SpirvValue& pointer) {
  const SpirvModule& module = code_.module;
  Place place{ir_.getInt64(0), {0}};
  SpirvId type = module.pointee(module[pointer.variable].type);
  for (const SpirvScalar& index : pointer.scalars) {
    const auto* fixed = llvm::dyn_cast<llvm::ConstantInt>(index.bits);
    const uint32_t count = values_.member_count(type);
    const uint32_t first = fixed != nullptr ? fixed->getLimitedValue(count - 1) : 0;
    Value* step = fixed != nullptr ? ir_.getInt64(values_.member_offset(type, first))
                                   : ir_.CreateMul(ir_.CreateSExt(index.bits, ir_.getInt64Ty()),
                                                   ir_.getInt64(values_.member_offset(type, 1)));
    place.offset = ir_.CreateAdd(place.offset, step);
    for (const size_t start : std::exchange(place.choices, {})) {
      for (uint32_t i = first; i < (fixed != nullptr ? first + 1 : count); ++i)
        place.choices.push_back(start + values_.member_offset(type, i));
    }
    type = module.member_type(type, first);
  }
  return place;
}

SpirvScalar SpirvVariables::cell_of(SpirvId variable, Value* offset, size_t scalar) {
  llvm::GlobalVariable* memory = shared_.at(variable);
  Value* number = ir_.CreateAdd(offset, ir_.getInt64(scalar));
  const auto part = [&](int half) {
    return ir_.CreateGEP(memory->getValueType(), memory,
                         {ir_.getInt64(0), number, ir_.getInt64(half)});
  };
  return {part(0), part(1)};
}

SpirvScalar SpirvVariables::read(const SpirvScalar& cell, llvm::Type* type) {
  return {ir_.CreateLoad(type, cell.bits), ir_.CreateLoad(code_.clean()->getType(), cell.poison)};
}

void SpirvVariables::write(const SpirvScalar& cell, const SpirvScalar& value) {
  ir_.CreateStore(value.bits, cell.bits);
  ir_.CreateStore(value.poison, cell.poison);
}

SpirvValue SpirvVariables::load(const SpirvValue& pointer, const SpirvInstruction& access) {
  const std::vector<llvm::Type*> types = values_.types(access.type);
  Value* fault = check_indices(pointer, access);
  const Place place = locate(pointer);
  SpirvValue result;
  for (const auto& [i, type] : llvm::enumerate(types)) {
    SpirvScalar scalar;
    if (shared_.contains(pointer.variable)) {
      scalar = read(cell_of(pointer.variable, place.offset, i), type);
      Value* unset =
          code_.site(Hazard::Unspecified, "shared memory is used before it is set", access);
      scalar.poison = code_.select(
          ir_.CreateICmpEQ(scalar.poison, ir_.getInt32(kUnsetSharedByte * 0x01010101U)), unset,
          scalar.poison);
    } else {
      for (const size_t choice : place.choices) {
        const SpirvScalar here = read(slots_.at(pointer.variable).at(choice + i), type);
        scalar =
            scalar.bits == nullptr
                ? here
                : code_.select(ir_.CreateICmpEQ(place.offset, ir_.getInt64(choice)), here, scalar);
      }
    }
    result.scalars.push_back({scalar.bits, code_.first(scalar.poison, fault)});
  }
  return result;
}

void SpirvVariables::store(const SpirvValue& pointer, const SpirvValue& value,
                           const SpirvInstruction& access) {
  check_indices(pointer, access);
  const Place place = locate(pointer);
  for (const auto& [i, scalar] : llvm::enumerate(value.scalars)) {
    if (shared_.contains(pointer.variable)) {
      write(cell_of(pointer.variable, place.offset, i), scalar);
      continue;
    }
    for (const size_t choice : place.choices) {
      const SpirvScalar& slot = slots_.at(pointer.variable).at(choice + i);
      Value* is_this = ir_.CreateICmpEQ(place.offset, ir_.getInt64(choice));
      write(slot, is_this == ir_.getTrue()
                      ? scalar
                      : code_.select(is_this, scalar, read(slot, scalar.bits->getType())));
    }
  }
}

}  // namespace modcheck
