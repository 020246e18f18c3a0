#include "targets/spirv/glsl_source.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/spirv/shader_file.h"
#include "targets/spirv/spirv_lifter.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

constexpr auto kEntryName = "modcheck_entry";

/// glslang adds the parameter types to a function's debug name.
std::string source_name(const SpirvModule& module, SpirvId function) {
  const std::string name = module.name_of(function);
  return name.substr(0, name.find('('));
}

Function describe(const SpirvModule& module, const SpirvFunction& function) {
  const auto type_name = [&](SpirvId type) {
    const std::optional<Type> number = module.number_type(module.pointee(type));
    return std::string(number ? name(*number) : "other");
  };
  const SpirvInstruction& definition = *function.definition;
  Function result{.name = source_name(module, definition.result),
                  .location = {definition.location.file, definition.location.line},
                  .type = module.number_type(definition.type)};
  std::vector<std::string> operands;
  operands.reserve(function.parameters.size());
  for (const SpirvInstruction* parameter : function.parameters)
    operands.push_back(type_name(parameter->type));
  result.signature =
      fmt::format("{}: {} ({})", result.name, type_name(definition.type), join(operands, ", "));
  if (result.type && operands == std::vector(2, type_name(definition.type)))
    result.shape = Function::Shape::Scalar;
  return result;
}

std::string literal(Type type, Bits bits) {
  if (is_float(type))
    return fmt::format("{}({:.17e}lf)", spelling(type, Language::Glsl), to_double(type, bits));
  return fmt::format("{}({}ul)", spelling(type, Language::Glsl), bits);
}

class GlslSource : public Source {
 public:
  GlslSource(SourceRequest request, const fs::path& folder) : request_(std::move(request)) {
    const SpirvModule module(read_file(compile("void main() {}\n", folder, true)), request_.path);
    for (const auto& [id, function] : module.functions()) {
      if (!source_name(module, id).ends_with("main"))
        functions_.push_back(describe(module, function));
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "vulkan"; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    const std::string kernel = fmt::format(
        R"(layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer ModcheckA {{ {0} modcheck_a[]; }};
layout(binding = 1) readonly buffer ModcheckB {{ {0} modcheck_b[]; }};
layout(binding = 2) writeonly buffer ModcheckOut {{ {0} modcheck_out[]; }};
{0} {1}({0} a, {0} b) {{ return {2}(a, {3}); }}
void main() {{
  uint i = gl_GlobalInvocationID.x;
  modcheck_out[i] = {1}(modcheck_a[i], modcheck_b[i]);
}}
)",
        spelling(contract.type, Language::Glsl), kEntryName, function.name,
        contract.divisor ? literal(contract.type, *contract.divisor) : "b");
    const fs::path binary = compile(kernel, folder, false);
    const SpirvModule module(read_file(binary), request_.path);
    Target target{.language = Language::Glsl,
                  .location = function.location,
                  .subject = Program{.backend = "vulkan",
                                     .artefact = binary,
                                     .entry = "main",
                                     .dispatch = {.buffers = {{.binding = 0, .holds_a = true},
                                                              {.binding = 1, .holds_b = true},
                                                              {.binding = 2, .holds_result = true}},
                                                  .elements = 1 << 17,
                                                  .groups = 1 << 11,
                                                  .can_be_cut = true}}};
    target.dependencies = files_of(module, request_, folder);
    SourceExcerpts excerpts;
    for (const auto& entry : module.functions()) {
      if (source_name(module, entry.first) != kEntryName) continue;
      Builder builder;
      target.formula = SpirvLifter(module, contract.env, builder, target.sites, excerpts)
                           .lift_function(entry.first, contract.type);
    }
    return target;
  }

 private:
  fs::path compile(const std::string& own_part, const fs::path& folder, bool keep_uncalled) const {
    SourceRequest request = request_;
    if (keep_uncalled) request.flags.emplace_back("--keep-uncalled");
    return compile_glsl(
        request,
        "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n#define main users_main\n",
        "#undef main\n#line 1 \"modcheck\"\n" + own_part, folder);
  }

  SourceRequest request_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_glsl(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<GlslSource>(request, folder);
}

}  // namespace modcheck
