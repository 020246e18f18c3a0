#include "targets/front/spirv/audit_translator.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallVectorExtras.h>

#include <ranges>

#include "oracle/formula/terms.h"
#include "targets/front/spirv/audit_sites.h"
#include "targets/front/spirv/spirv_features.h"
#include "targets/front/spirv/spirv_operations.h"
#include "targets/front/spirv/spirv_translator.h"
#include "targets/routine/executor/limits.h"

namespace modcheck {
namespace {

using S = spv::Op;
using llvm::MemoryEffects;
using llvm::Value;

constexpr auto kUnfollowedOperands = "its operands are of a kind that is not followed";

bool is_volatile_load(const SpirvInstruction& load) {
  constexpr auto kSeesOthers = std::to_underlying(spv::MemoryAccessMask::Volatile) |
                               std::to_underlying(spv::MemoryAccessMask::MakePointerVisible);
  return load.operands.size() > 1 && (load.operands[1] & kSeesOthers) != 0;
}

class AuditTranslator : public SpirvTranslator {
 public:
  explicit AuditTranslator(SpirvCode& code) : SpirvTranslator(code) {
    values_.divide = std::bind_front(&AuditTranslator::divide, this);
  }

  AuditCode translate(const EntryPoint& entry) {
    obstruct(divisions_of_other_stages(module_), "it is in a shader that is no compute shader");
    for (const SpecialisationConstant& constant : shader_.constants()) {
      values_.known[constant.id] =
          ask({code_.type_of(module_[constant.id].type)}, {},
              [id = constant.id](AuditOutside& outside, const Lanes&, Term) {
                return Lanes{outside.inputs.constant(id)};
              });
    }
    const Lanes3 size = workgroup_size(entry);
    tell({size.begin(), size.end()}, [](AuditOutside& outside, const Lanes& extents, Term) {
      outside.inputs.declare_launch(extents);
    });
    for (const spv::BuiltIn which : AuditInputs::kNamedBuiltins | std::views::keys)
      tell(builtin(which, size), [which](AuditOutside& outside, const Lanes& parts, Term) {
        outside.inputs.name_builtin(which, parts);
      });
    for (const SpirvId constant : unguarded_constants(module_)) visit_constant(constant);
    translate_entry(entry, size);
    return std::move(result_);
  }

 private:
  Value* call_hook(llvm::Type* result, const std::vector<Value*>& arguments,
                   AuditOutside::Hook hook) {
    const auto types =
        llvm::map_to_vector(arguments, [](Value* argument) { return argument->getType(); });
    const std::string name = kOutsidePrefix + std::to_string(result_.hooks.size());
    result_.hooks.push_back(std::move(hook));
    return ir_.CreateCall(code_.function.getParent()->getOrInsertFunction(
                              name, llvm::FunctionType::get(result, types, false)),
                          arguments);
  }

  /// A question whose answer nothing reads is dropped.
  SpirvValue ask(const std::vector<llvm::Type*>& types, const std::vector<Value*>& arguments,
                 AuditOutside::Hook hook) {
    auto* call = llvm::cast<llvm::CallInst>(
        call_hook(llvm::StructType::get(ir_.getContext(), types), arguments, std::move(hook)));
    allow_removal(*call, MemoryEffects::readOnly());
    SpirvValue value;
    for (unsigned i = 0; i < types.size(); ++i)
      value.scalars.push_back(code_.defined(ir_.CreateExtractValue(call, i)));
    return value;
  }

  void tell(const std::vector<Value*>& arguments,
            std::function<void(AuditOutside&, const Lanes&, Term)> hear) {
    call_hook(ir_.getVoidTy(), arguments,
              [hear = std::move(hear)](AuditOutside& outside, const Lanes& lanes, Term reached) {
                hear(outside, lanes, reached);
                return Lanes{};
              });
  }

  SpirvValue opaque(SpirvId type, const std::string& what) {
    const std::vector<llvm::Type*> types = values_.types(type);
    return ask(types, {}, [types, what](AuditOutside& outside, const Lanes&, Term) {
      Lanes lanes;
      for (const llvm::Type* lane : types)
        lanes.push_back(outside.model.add_opaque(scalar_width(lane), what));
      return lanes;
    });
  }

  void obstruct(const std::set<SpirvId>& divisions, const std::string& reason) {
    for (const SpirvId id : divisions) result_.obstacles[id] = reason;
  }

  /// Computing a constant brings its divisions to `divide`.
  void visit_constant(SpirvId id) {
    try {
      values_.get(id);
    } catch (const Unmodelled&) {
      obstruct(divisions_in_constant(module_, id), kUnfollowedOperands);
    }
  }

  std::vector<Value*> builtin(spv::BuiltIn which, const Lanes3& size) override {
    using enum spv::BuiltIn;
    if (which != SubgroupSize && which != SubgroupLocalInvocationId && which != NumSubgroups &&
        which != SubgroupId)
      return SpirvTranslator::builtin(which, size);
    return {ask({ir_.getInt32Ty()}, {},
                [which](AuditOutside& outside, const Lanes&, Term) {
                  return Lanes{outside.inputs.of_subgroup(which)};
                })
                .scalars[0]
                .bits};
  }

  Value* decide(SpirvScalar selector) override {
    if (selector.poison == code_.clean()) return selector.bits;
    const std::string name =
        module_.has_relaxed_precision() ? "a value that is undefined or mediump" : "";
    const auto any_if = [name](AuditOutside& outside, const Lanes& lanes, Term) {
      return Lanes{outside.any_if(lanes[0], lanes[1], name)};
    };
    return ask({selector.bits->getType()}, {selector.poison, selector.bits}, any_if)
        .scalars[0]
        .bits;
  }

  SpirvScalar divide(const SpirvInstruction& instruction, SpirvScalar dividend,
                     SpirvScalar divisor) {
    Value* x = decide(dividend);
    Value* y = decide(divisor);
    std::vector<Value*> conditions;
    std::vector<std::string> causes;
    for (SpirvFault& fault : division_faults(code_, instruction.opcode, x, y)) {
      conditions.push_back(fault.condition);
      causes.push_back(std::move(fault.cause));
    }
    tell(conditions, [id = instruction.result, causes](AuditOutside& outside, const Lanes& lanes,
                                                       Term reached) {
      outside.divide(id, causes, lanes, reached);
    });
    return code_.defined(
        translate_operation(code_, instruction, {code_.defined(x), code_.defined(y)}).bits);
  }

  SpirvValue load_external(const SpirvValue& pointer, const SpirvInstruction& access) override {
    const SpirvId variable = pointer.variable;
    const Resource* resource = shader_.resource(variable);
    if (resource == nullptr)
      throw Unmodelled("reads " + (module_.name_of(variable).empty()
                                       ? "shared or large memory"
                                       : "`" + module_.name_of(variable) + "`"));
    shader_.fields_at(*resource, stand_ins(pointer, builder_));
    const auto path = pointer.scalars | std::views::transform(&SpirvScalar::bits) |
                      std::ranges::to<std::vector>();
    return ask(values_.types(access.type), path,
               [variable, is_volatile = is_volatile_load(access)](AuditOutside& outside,
                                                                  const Lanes& indices, Term) {
                 return outside.inputs.read(variable, indices, is_volatile);
               });
  }

  void store_external(const SpirvValue& pointer, const SpirvValue& /*value*/,
                      const SpirvInstruction& /*access*/) override {
    invalidate(pointer.variable);
  }

  /// A loop is tried out before it is walked, so its writes also count for the reads before them.
  void invalidate(SpirvId variable) {
    const bool is_own = variable != 0 && module_[variable].opcode == S::OpVariable &&
                        !module_.decoration(variable, spv::Decoration::Binding) &&
                        shader_.resource(variable) == nullptr;
    if (!is_own)
      tell({}, [variable](AuditOutside& outside, const Lanes&, Term) {
        outside.inputs.invalidate(variable);
      });
  }

  /// The variables that an instruction may write. 0 stands for any buffer.
  std::set<SpirvId> written_by(const SpirvInstruction& instruction) const {
    std::set<SpirvId> written;
    if (instruction.opcode == S::OpLoad || instruction.opcode == S::OpArrayLength ||
        is_access_chain(instruction.opcode))
      return written;
    if (may_write_anywhere(module_, instruction)) written.insert(0);
    for (const SpirvId id : instruction.ids) {
      const SpirvId root = module_.root_of(id);
      const auto argument = values_.known.find(root);
      if (root != 0)
        written.insert(argument == values_.known.end() ? root : argument->second.variable);
    }
    return written;
  }

  /// The sizes of buffers and images. False for any other instruction.
  bool query(const SpirvInstruction& instruction) {
    if (instruction.opcode == S::OpArrayLength) {
      const SpirvId variable = values_.get(instruction.operands[0]).variable;
      if (shader_.resource(variable) == nullptr)
        throw Unmodelled("takes the length of a buffer that is not followed");
      values_.known[instruction.result] =
          ask({ir_.getInt32Ty()}, {}, [variable](AuditOutside& outside, const Lanes&, Term) {
            return Lanes{outside.inputs.length(variable)};
          });
      return true;
    }
    if (instruction.opcode != S::OpImageQuerySize ||
        !values_.types(instruction.type)[0]->isIntegerTy(32))
      return false;
    const std::vector<llvm::Type*> types = values_.types(instruction.type);
    values_.known[instruction.result] =
        ask(types, {}, [count = types.size()](AuditOutside& outside, const Lanes&, Term) {
          Builder& builder = outside.model.builder;
          Lanes extents(count);
          for (Term& extent : extents)
            extent = outside.inputs.bounded_opaque(builder.constant(32, 1),
                                                   builder.constant(32, INT32_MAX));
          return extents;
        });
    return true;
  }

  void step(const SpirvInstruction& instruction) override {
    try {
      if (!query(instruction)) SpirvTranslator::step(instruction);
    } catch (const Unmodelled& gap) {
      // Passing over a call would pass over its divisions.
      if (instruction.opcode == S::OpFunctionCall) throw;
      pass_over(instruction,
                fmt::format("code that {} ({})", gap.what(), instruction.location.text()));
    }
  }

  void pass_over(const SpirvInstruction& instruction, const std::string& what) {
    if (divides(instruction)) obstruct({instruction.result}, kUnfollowedOperands);
    for (const SpirvId id : instruction.ids) {
      if (is_derived_constant(module_[id])) visit_constant(id);
    }
    for (const SpirvId variable : written_by(instruction)) {
      invalidate(variable);
      if (variables_.contains(variable))
        variables_.store({.variable = variable},
                         opaque(module_.pointee(module_[variable].type), what), instruction);
    }
    values_.known.erase(instruction.result);
    try {
      if (instruction.type != 0) values_.known[instruction.result] = opaque(instruction.type, what);
    } catch (const Unmodelled&) {
      return;  // It is not made of numbers, so whatever reads it becomes opaque in turn.
    }
  }

  Builder builder_;
  SpirvInterface shader_{module_, builder_};
  AuditCode result_;
};

}  // namespace

AuditCode translate_audited(SpirvCode& code, const EntryPoint& entry) {
  return AuditTranslator(code).translate(entry);
}

}  // namespace modcheck
