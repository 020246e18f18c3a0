#include "targets/front/spirv/kernel_source.h"

#include "oracle/errors.h"
#include "targets/front/spirv/shader_file.h"
#include "targets/front/spirv/shader_routines.h"
#include "targets/front/spirv/shader_signature.h"

namespace modcheck {

namespace {

class KernelSource : public Source {
 public:
  KernelSource(SourceRequest request, const std::filesystem::path& folder)
      : request_(std::move(request)), shader_(load_shader(request_, folder)) {
    Builder builder;
    const SpirvInterface interface(*shader_.module, builder);
    entries_ = interface.entry_points();
    if (entries_.empty()) throw InputError(request_.path + " has no compute shader");
    const ShaderSignature signature(*shader_.module, interface, request_.path);
    Type type = signature.usual_type().value_or(Type::I32);
    const bool signless = !is_float(type) && signature.is_signless;
    if (signless) type = integer_type(width(type), true).value();
    for (const EntryPoint& entry : entries_) {
      const Location& place = (*shader_.module)[entry.function].location;
      functions_.push_back({.name = entry.name,
                            .signature = entry.name + ": a kernel on " + std::string(name(type)),
                            .location = {place.file, place.line},
                            .shape = Function::Shape::Kernel,
                            .usual_type = type,
                            .parameters = signature});
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "vulkan"; }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& folder) const override {
    Target target{
        .language = Language::Glsl,
        .location = function.location,
        .platform = platform_of(contract.env),
        .subject = Program{.backend = "vulkan", .artefact = shader_.binary, .entry = function.name},
        .assumes = shader_.assumes,
        .dependencies = shader_.dependencies};
    lift_shader_kernel(*shader_.module,
                       *std::ranges::find(entries_, function.name, &EntryPoint::name), request_,
                       contract, folder, target);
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
