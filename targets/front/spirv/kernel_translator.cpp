#include "targets/front/spirv/kernel_translator.h"

#include <fmt/format.h>

#include "oracle/formula/rewriting.h"
#include "oracle/formula/terms.h"
#include "targets/front/spirv/spirv_translator.h"
#include "targets/routine/executor/limits.h"
#include "targets/routine/kernel/buffer_checks.h"
#include "targets/routine/kernel/launch_registers.h"

namespace modcheck {
namespace {

using S = spv::Op;
using llvm::Value;

class KernelTranslator : public SpirvTranslator {
 public:
  KernelTranslator(SpirvCode& code, const SpirvInterface& shader, ShaderSignature& signature)
      : SpirvTranslator(code),
        shader_(shader),
        signature_(signature),
        parameters_(signature.interface.parameters) {}

  void translate(const EntryPoint& entry) {
    const Lanes3 size = workgroup_size(entry);
    double invocations = 1;
    Extents& block = signature_.block.emplace();
    for (size_t i = 0; i < 3; ++i) {
      const auto* extent = llvm::dyn_cast<llvm::ConstantInt>(size[i]);
      invocations *= block[i] = extent != nullptr ? extent->getZExtValue() : 0;
    }
    if (invocations == 0 || invocations > kLargestGroup)
      throw Unmodelled("has a workgroup that no device runs");
    for (const auto& [variable, view] : signature_.views) {
      if (!view.length) fix_length(variable, view);
    }
    for (const SpirvInstruction& variable : module_.instructions()) {
      if (variable.opcode == S::OpVariable &&
          module_.storage_of(variable.result) == spv::StorageClass::Workgroup &&
          is_plain_shared(variable))
        variables_.declare_shared(variable.result);
    }
    translate_entry(entry, size);
  }

 private:
  /// Blocks of shared memory lie over each other, and an initialiser is not followed.
  bool is_plain_shared(const SpirvInstruction& variable) const {
    return variable.operands.size() == 1 &&
           !module_.decoration(module_.pointee(variable.type), spv::Decoration::Block);
  }

  void fix_length(SpirvId variable, const ShaderSignature::View& view) {
    const SpirvId type = module_.member_type(module_.pointee(module_[variable].type), view.member);
    const Parameter& array = parameters_[view.parameter];
    const uint64_t bytes = uint64_t{values_.member_count(type)} *
                           module_.decoration(type, spv::Decoration::ArrayStride).value();
    if (bytes > 1 << 30) throw Unmodelled("has an array of more than 1 GiB");
    signature_.details[view.parameter].most = bytes / byte_size(array.type);
    uint32_t& size = signature_.interface.arguments[array.argument].size;
    size = std::max<uint32_t>(size, array.offset + bytes);
  }

  /// A number in a buffer, and its byte there.
  struct Located {
    Field field;
    Value* offset = nullptr;
  };

  std::vector<Located> locate(const SpirvValue& pointer, const SpirvInstruction& access) {
    const Resource* resource = shader_.resource(pointer.variable);
    if (resource == nullptr)
      throw Unmodelled("uses the global variable " + module_.variable_name(pointer.variable));
    variables_.check_indices(pointer, access);
    const std::vector<Term> path = stand_ins(pointer, shader_.builder());
    std::vector<Located> places;
    for (Field& field : shader_.fields_at(*resource, path)) {
      const LinearForm form(field.offset);
      Value* offset = ir_.getInt64(form.constant.get_si());
      for (const auto& [stand_in, index] : llvm::zip(path, pointer.scalars)) {
        const auto stride = form.coefficients.find(sext(stand_in, 64).ref());
        if (stride != form.coefficients.end())
          offset = ir_.CreateAdd(offset, ir_.CreateMul(ir_.CreateSExt(index.bits, ir_.getInt64Ty()),
                                                       ir_.getInt64(stride->second.get_si())));
      }
      places.push_back({std::move(field), offset});
    }
    return places;
  }

  /// Null for a place that is not in the buffer's array.
  Value* address_of(SpirvId variable, const Located& place, bool writes,
                    const SpirvInstruction& access) {
    const auto view = signature_.views.find(variable);
    if (view == signature_.views.end() || view->second.member != place.field.member) return nullptr;
    const Parameter& array = parameters_[view->second.parameter];
    if (view->second.is_irregular)
      throw Unmodelled(
          fmt::format("has padding or several types in the elements of `{}`", array.name));
    Value* address = ir_.CreatePtrAdd(code_.function.getArg(view->second.parameter),
                                      ir_.CreateSub(place.offset, ir_.getInt64(array.offset)));
    const size_t size = byte_size(place.field.type);
    const auto* site = llvm::cast<llvm::ConstantInt>(
        code_.site(Hazard::Undefined, writes ? kStrayWrite : kStrayRead, access));
    emit_buffer_check(ir_, address, ir_.getInt64(size), llvm::Align(1), writes,
                      site->getZExtValue());
    return address;
  }

  /// The indices have been checked, so the offset is that of one of the block's numbers.
  Value* constant_at(SpirvId variable, const Located& place) {
    Value* chosen = nullptr;
    for (const auto& [i, number] :
         llvm::enumerate(llvm::ArrayRef(parameters_).take_front(signature_.passed))) {
      if (number.is_array || number.argument != signature_.arguments.at(variable) ||
          width(number.type) != width(place.field.type))
        continue;
      Value* is_this = ir_.CreateICmpEQ(place.offset, ir_.getInt64(number.offset));
      if (is_this != ir_.getFalse())
        chosen = chosen == nullptr ? code_.function.getArg(i)
                                   : code_.select(is_this, code_.function.getArg(i), chosen);
    }
    const auto is_long = [&](const Field& field) {
      return field.is_element && field.member == place.field.member;
    };
    if (chosen == nullptr ||
        std::ranges::any_of(shader_.fields(*shader_.resource(variable)), is_long))
      throw Unmodelled(fmt::format(
          "reads `{}`, which is not the one array that ends a storage buffer", place.field.name));
    return chosen;
  }

  SpirvValue load_external(const SpirvValue& pointer, const SpirvInstruction& access) override {
    const std::vector<llvm::Type*> types = values_.types(access.type);
    SpirvValue value;
    for (const auto& [place, type] : llvm::zip_equal(locate(pointer, access), types)) {
      Value* address = address_of(pointer.variable, place, false, access);
      value.scalars.push_back(code_.defined(
          address != nullptr ? ir_.CreateAlignedLoad(type, address, llvm::Align(1))
                             : ir_.CreateBitCast(constant_at(pointer.variable, place), type)));
    }
    return value;
  }

  void store_external(const SpirvValue& pointer, const SpirvValue& value,
                      const SpirvInstruction& access) override {
    for (const auto& [place, scalar] : llvm::zip_equal(locate(pointer, access), value.scalars)) {
      Value* address = address_of(pointer.variable, place, true, access);
      if (address == nullptr) throw Unmodelled("also writes " + place.field.name);
      code_.stop_at(scalar.poison);
      ir_.CreateAlignedStore(scalar.bits, address, llvm::Align(1));
    }
  }

  void step(const SpirvInstruction& instruction) override {
    const std::vector<uint32_t>& words = instruction.operands;
    if (instruction.opcode == S::OpArrayLength) {
      const auto view = signature_.views.find(values_.get(words[0]).variable);
      if (view == signature_.views.end() || !view->second.length)
        throw Unmodelled("takes the length of a buffer that is not followed");
      values_.known[instruction.result] = {
          {code_.defined(code_.function.getArg(*view->second.length))}};
    } else if (instruction.opcode == S::OpControlBarrier &&
               literal_of(module_[words[0]]) == std::to_underlying(spv::Scope::Workgroup)) {
      emit_barrier(ir_, llvm::cast<llvm::ConstantInt>(
                            code_.site(Hazard::Undefined, kPartialBarrier, instruction))
                            ->getZExtValue());
    } else if (instruction.opcode != S::OpMemoryBarrier) {
      SpirvTranslator::step(instruction);
    }
  }

  const SpirvInterface& shader_;
  ShaderSignature& signature_;
  const std::vector<Parameter>& parameters_;
};

}  // namespace

void translate_kernel(SpirvCode& code, const SpirvInterface& shader, const EntryPoint& entry,
                      const std::map<uint32_t, Bits>& specialisations, ShaderSignature& signature) {
  KernelTranslator translator(code, shader, signature);
  translator.specialise(shader, specialisations);
  translator.translate(entry);
}

}  // namespace modcheck
