#include "tools/parser_fuzzing/parsers.h"

#include "fuzz/corpus/reproducer.h"
#include "oracle/errors.h"
#include "oracle/expression/syntax.h"
#include "oracle/files.h"
#include "oracle/judge.h"
#include "targets/front/spirv/audited_shader.h"
#include "targets/front/spirv/shader_routines.h"
#include "targets/front/spirv/shader_signature.h"
#include "targets/process/scratch_folder.h"
#include "targets/routine/ir_target.h"
#include "targets/run/formula_runner.h"

namespace modcheck {

namespace {

std::filesystem::path as_file(const char* name, std::string_view bytes) {
  static const ScratchFolder kScratch;
  write_file(kScratch.path() / name, bytes);
  return kScratch.path() / name;
}

Batch some_pairs(Type type) {
  return {type, std::array<Pair, 3>{{{7, 2}, {sign_bit(type), all_ones(type)}, {1, 0}}}};
}

void run_formula(const Target& target, Type type) {
  Results results(type);
  if (target.formula)
    open_formula(*target.formula, type, target.open_bits_site)->run(some_pairs(type), results, {});
}

void expression(std::string_view bytes) {
  if (bytes.starts_with('=')) parse_rule({.text = std::string(bytes.substr(1))});
  const Type type = all_of<Type>()[bytes.size() % all_of<Type>().size()];
  Judge({.type = type, .assume = std::string(bytes)}).outside_domain(some_pairs(type));
}

void reproducer(std::string_view bytes) { read_reproducer(as_file("input.repro", bytes)); }

void spirv(std::string_view bytes) {
  const SpirvModule module(bytes, "input.spv");
  Builder builder;
  const SpirvInterface interface(module, builder);
  for (const EntryPoint& entry : interface.entry_points()) {
    ShaderModel model;
    translate_for_audit(module, entry, Env::Vulkan)->model(model);
    const Type type =
        ShaderSignature(module, interface, "input.spv").usual_type().value_or(Type::I32);
    Target target{.platform = Platform::Vulkan, .subject = Program{}};
    lift_shader_kernel(module, entry, {}, {.type = type, .divisor = 7}, {}, target);
    run_formula(target, type);
  }
}

void llvm_ir(std::string_view bytes) {
  const std::filesystem::path file = as_file("input.ll", bytes);
  for (const Function& function : list_ir_functions(file)) {
    if (function.shape != Function::Shape::Scalar) continue;
    SourceExcerpts excerpts;
    const Type type = function.type.value();
    run_formula(build_ir_target({.file = file, .entry = function.name, .builds_native_code = false},
                                {.type = type}, excerpts, {}),
                type);
  }
}

}  // namespace

void exercise_parser(std::string_view parser, std::string_view bytes) {
  constexpr std::array kParsers{expression, reproducer, spirv, llvm_ir};
  const auto parse = kParsers[index_of_name(
      parser, std::array{"expression", "reproducer", "spirv", "llvm"}, "parser")];
  try {
    parse(bytes);
  } catch (const InputError&) {
    return;
  }
}

}  // namespace modcheck
