#include "targets/front/spirv/glsl_source.h"

#include <fmt/format.h>

#include <cctype>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/front/spirv/glslang.h"
#include "targets/front/spirv/glslang_flags.h"
#include "targets/front/spirv/shader_routines.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;
using S = spv::Op;

constexpr auto kOwnFile = "modcheck";
constexpr auto kEntryName = "modcheck_entry";
constexpr auto kUsersMain = "modcheck_users_main";
constexpr auto kSizedTypes = "#extension GL_EXT_shader_explicit_arithmetic_types : enable\n";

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
  const std::string_view wide = width(type) == 64 ? "l" : "";
  const std::string number = is_float(type) ? fmt::format("{:.17e}{}f", to_double(type, bits), wide)
                                            : fmt::format("{}u{}", bits, wide);
  return fmt::format("{}({})", spelling(type, Language::Glsl), number);
}

/// Our own code, out of the reach of the user's macros.
std::string without_macros(const std::string& code) {
  std::set<std::string> words;
  std::string word;
  for (const char c : code) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_') {
      word += c;
    } else if (!word.empty()) {
      words.insert(std::exchange(word, ""));
    }
  }
  std::string text = fmt::format("#line 1 \"{}\"\n", kOwnFile);
  for (const std::string& name : words) {
    if (std::isdigit(static_cast<unsigned char>(name[0])) == 0) text += "#undef " + name + "\n";
  }
  return text + code;
}

/// It states the precision and the layout, since the user's file may have changed the defaults.
std::string kernel_around(const Function& function, const Contract& contract) {
  return fmt::format(
      R"(precision highp int;
precision highp float;
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer ModcheckA {{ {0} modcheck_as[]; }};
layout(std430, binding = 1) readonly buffer ModcheckB {{ {0} modcheck_bs[]; }};
layout(std430, binding = 2) writeonly buffer ModcheckOut {{ {0} modcheck_out[]; }};
{0} {1}({0} modcheck_a, {0} modcheck_b) {{
  {0} modcheck_divisor = {3};
  return {2}(modcheck_a, modcheck_divisor);
}}
void main() {{
  uint i = gl_GlobalInvocationID.x;
  modcheck_out[i] = {1}(modcheck_as[i], modcheck_bs[i]);
}}
)",
      spelling(contract.type, Language::Glsl), kEntryName, function.name,
      contract.divisor ? literal(contract.type, *contract.divisor) : "modcheck_b");
}

SpirvId function_named(const SpirvModule& module, std::string_view name) {
  for (const auto& entry : module.functions()) {
    if (source_name(module, entry.first) == name) return entry.first;
  }
  throw InputError(fmt::format("glslang's output has no function {}", name));
}

std::set<SpirvId> globals_used_by(const SpirvModule& module, const std::set<SpirvId>& functions) {
  std::set<SpirvId> globals;
  for (const SpirvId function : functions) {
    for (const SpirvId id : module.ids_used_by(function)) {
      if (module[id].opcode == S::OpVariable &&
          module.storage_of(id) != spv::StorageClass::Function)
        globals.insert(id);
    }
  }
  return globals;
}

/// A global that the function uses, and to which our kernel gives no value of the user's. glslang
/// puts the initialisers of private variables into `main`.
std::optional<SpirvId> unset_global(const SpirvModule& module, SpirvId entry) {
  const std::set<SpirvId> initialised = globals_used_by(module, {function_named(module, "main")});
  for (const SpirvId global : globals_used_by(module, module.call_tree(entry))) {
    if (module.storage_of(global) != spv::StorageClass::Private || !initialised.contains(global))
      return global;
  }
  return std::nullopt;
}

class GlslSource : public Source {
 public:
  GlslSource(SourceRequest request, const fs::path& folder)
      : request_(std::move(request)), flags_(request_.flags) {
    const CompiledGlsl compiled = compile_as_it_is(folder);
    const SpirvModule module(read_file(compiled.binary), request_.path);
    for (const auto& [id, function] : module.functions()) {
      const std::string name = source_name(module, id);
      if (name != "main" && name != kUsersMain) functions_.push_back(describe(module, function));
    }
    note_defaults(compiled);
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "vulkan"; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    GlslInput input{request_.path, flags_.keeping_functions, prelude_,
                    kSizedTypes + without_macros(kernel_around(function, contract))};
    const CompiledGlsl compiled = compile_glsl(input, folder);
    const SpirvModule module(read_file(compiled.binary), request_.path);
    const SpirvId entry = function_named(module, kEntryName);
    require_call(module, entry, function);
    Target target{.language = Language::Glsl,
                  .location = function.location,
                  .platform = platform_of(contract.env),
                  .assumes = assumes_,
                  .dependencies = compiled.dependencies};
    Program& program = target.subject.emplace(
        Program{.backend = "vulkan", .artefact = compiled.binary, .entry = "main"});
    if (flags_.optimises) {
      input.flags.emplace_back("-Os");
      program.artefact = compile_glsl(input, folder / "optimised").binary;
    }

    lift_shader_function(module, entry, request_, contract, target);
    for (Site& site : target.sites.sites) {
      if (site.location.file == kOwnFile) site.location = function.location;
    }
    if (const std::optional<SpirvId> global = unset_global(module, entry)) {
      target.why_not_run = fmt::format("it uses the global variable {}, which has no value here",
                                       module.variable_name(*global));
      target.subject.reset();
    }
    return target;
  }

 private:
  /// Finds the least prelude with which the file compiles. Sized types change which conversions
  /// and overloads GLSL prefers, and a macro can be tested for, so a file gets only what it needs.
  CompiledGlsl compile_as_it_is(const fs::path& folder) {
    const std::string rename = fmt::format("#define main {}\n", kUsersMain);
    const std::array<std::string, 4> preludes{"", kSizedTypes, rename, kSizedTypes + rename};
    GlslInput input{request_.path, flags_.keeping_functions, "",
                    without_macros("void main() {}\n")};
    input.flags.emplace_back("--keep-uncalled");
    for (size_t i = 0;; ++i) {
      try {
        input.before = prelude_ = preludes.at(i);
        return compile_glsl(input, folder);
      } catch (const InputError&) {
        if (i + 1 == preludes.size()) throw;
      }
    }
  }

  /// A file of functions gets its version and its stage from the shader that includes it.
  void note_defaults(const CompiledGlsl& compiled) {
    const std::string& version = flags_.version.empty() ? compiled.version : flags_.version;
    if (version.ends_with("es"))
      assumes_.emplace_back("a compute shader's default precision, which is highp");
    const auto asks_for_version = [](const std::string& file) {
      const std::string text = read_file(file);
      return std::ranges::any_of(
          std::array{"__VERSION__", "GL_ES", "GL_es_profile", "GL_core_profile"},
          [&](const char* macro) { return text.contains(macro); });
    };
    if (version.empty() && std::ranges::any_of(compiled.sources, asks_for_version))
      assumes_.emplace_back(kDefaultGlslVersion);
  }

  /// GLSL may prefer a built-in function, or another overload.
  void require_call(const SpirvModule& module, SpirvId entry, const Function& function) const {
    for (const SpirvId id : module.ids_used_by(entry)) {
      const auto callee = module.functions().find(id);
      if (callee != module.functions().end() &&
          describe(module, callee->second).signature == function.signature)
        return;
    }
    throw InputError(fmt::format("a call of {} in {} reaches another function: rename it",
                                 function.name, request_.path));
  }

  SourceRequest request_;
  GlslangFlags flags_;
  std::string prelude_;
  std::vector<Function> functions_;
  std::vector<std::string> assumes_;
};

}  // namespace

std::unique_ptr<Source> open_glsl(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<GlslSource>(request, folder);
}

}  // namespace modcheck
