#include "targets/front/spirv/kernel_source.h"

#include "oracle/errors.h"
#include "targets/front/spirv/kernel_launch.h"
#include "targets/front/spirv/shader_file.h"

namespace modcheck {

namespace {

/// A module with no signed type, as MLIR writes them, says nothing about signs.
bool is_signless(const SpirvModule& module) {
  return std::ranges::none_of(module.instructions(), [](const SpirvInstruction& type) {
    return type.opcode == spv::Op::OpTypeInt && type.operands[1] != 0;
  });
}

class KernelSource : public Source {
 public:
  KernelSource(SourceRequest request, const std::filesystem::path& folder)
      : request_(std::move(request)), shader_(load_shader(request_, folder)) {
    Builder builder;
    const SpirvInterface interface(*shader_.module, builder);
    entries_ = interface.entry_points();
    if (entries_.empty()) throw InputError(request_.path + " has no compute shader");
    const Type type = find_operands(interface, request_).type;
    const bool signless = !is_float(type) && is_signless(*shader_.module);
    for (const EntryPoint& entry : entries_) {
      const Location& place = (*shader_.module)[entry.function].location;
      functions_.push_back({.name = entry.name,
                            .signature = entry.name + ": a kernel on " + std::string(name(type)),
                            .location = {place.file, place.line},
                            .shape = Function::Shape::Kernel,
                            .type = signless ? integer_type(width(type), true) : type,
                            .signless = signless});
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "vulkan"; }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& /*folder*/) const override {
    Target target{
        .language = Language::Glsl,
        .location = function.location,
        .platform = platform_of(contract.env),
        .subject = Program{.backend = "vulkan", .artefact = shader_.binary, .entry = function.name},
        .dependencies = shader_.dependencies};
    lift_kernel(*shader_.module, *std::ranges::find(entries_, function.name, &EntryPoint::name),
                request_, contract, target);
    return target;
  }

 private:
  SourceRequest request_;
  Shader shader_;
  std::vector<EntryPoint> entries_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_kernel(const SourceRequest& request,
                                    const std::filesystem::path& folder) {
  return std::make_unique<KernelSource>(request, folder);
}

}  // namespace modcheck
