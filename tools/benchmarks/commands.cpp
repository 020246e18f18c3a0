// Whole commands, on small and large inputs.
#include <sys/resource.h>

#include "fuzz/corpus/reproducer.h"
#include "fuzz/inputs/random.h"
#include "oracle/text.h"
#include "targets/catalog/catalog.h"
#include "targets/process/toolchain.h"
#include "tools/benchmarks/bench.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

double command_seconds(Words words, int runs = 3) {
  words.insert(words.begin(), beside_executable("modcheck"));
  return best_seconds(runs, [&] {
    const std::string output = run_tool(words).output;
    if (output.contains("modcheck: ")) fmt::print("{}", output);
  });
}

void time_command(const std::string& what, const Words& words, int runs = 3) {
  print_row(what, in_seconds(command_seconds(words, runs)), "", 0);
}

void bench_checks(const fs::path& folder) {
  const std::string source = folder / "f32.cpp";
  write_file(source, replace_all(emit(Operation::FloorMod, Type::F32, Language::Cxx), "<math.h>",
                                 "<cmath>"));
  const double ours = command_seconds({"check", source}, 5);
  const double theirs = best_seconds(5, [&] {
    output_of({llvm_tool("clang++"), "-std=c++20", "-O2", "-c", source, "-o", folder / "f32.o"});
  });
  print_row("check of C++ with <cmath>", in_seconds(ours), in_seconds(theirs) + " Clang",
            theirs / ours);
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  print_row("  its largest process", fmt::format("{} MB", usage.ru_maxrss / 1024), "", 0);
  for (const auto& [language, extension] : {std::pair{Language::Cxx, "cpp"},
                                            {Language::Cuda, "cu"},
                                            {Language::Hip, "hip"},
                                            {Language::OpenCl, "cl"},
                                            {Language::Glsl, "glsl"},
                                            {Language::Llvm, "ll"},
                                            {Language::Mlir, "mlir"}}) {
    const std::string file = folder / fmt::format("i64.{}", extension);
    write_file(file, emit(Operation::FloorMod, Type::I64, language));
    time_command(fmt::format("check of i64 .{}", extension), {"check", file, "--type", "i64"});
  }
  write_file(folder / "f32.cu", emit(Operation::FloorMod, Type::F32, Language::Cuda));
  time_command("check of f32 .cu, with the toolkit", {"check", folder / "f32.cu"});
}

void bench_kernels() {
  for (const std::string extension : {"cu", "cl", "comp"})
    time_command("check of a kernel in ." + extension,
                 {"check", MODCHECK_SOURCE_DIR "/targets/catalog/correct/kernel." + extension});
}

void bench_rules(const fs::path& folder, int count, Random& random) {
  constexpr std::array kForms{
      "(x * {0} + y) // {0} == x + y // {0}", "(x * {0} + {1}) % {0} == {1} % {0}",
      "x // {0} // {1} == x // ({0} * {1})", "(x * c + y) % c == y % c if c > {0}",
      "truncmod(x, {0}) == x % {0} if x >= -{1}"};
  std::string text;
  for (int i = 0; i < count; ++i)
    text += fmt::format(fmt::runtime(kForms[i % kForms.size()]), 2 + random.below(500),
                        1 + random.below(99)) +
            "\n";
  write_file(folder / "rules", text);
  time_command(fmt::format("rule, {} rules", count), {"rule", folder / "rules"});
}

void bench_audit(const fs::path& folder, int count, Random& random) {
  constexpr std::array kForms{
      "x += (i + {0}) % {1};", "if (src[i + {0}] > 0) x += {1} / src[i + {0}];",
      "x += (i - {0}) % {1};", "for (int k = 0; k < width; ++k) x += k % {1};",
      "x += (i + {0}) / width;"};
  std::string text = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) readonly buffer In { int src[]; };
layout(binding = 1) writeonly buffer Out { int dst[]; };
layout(push_constant) uniform Shape { int width; };
void main() {
int i = int(gl_GlobalInvocationID.x), x = 0;
)";
  for (int i = 0; i < count; ++i)
    text += fmt::format(fmt::runtime(kForms[i % kForms.size()]), 1 + random.below(500),
                        2 + random.below(99)) +
            "\n";
  write_file(folder / "sites.comp", text + "dst[i] = x;\n}\n");
  time_command(fmt::format("audit, {} sites", count), {"audit", folder / "sites.comp"});
}

void bench_repro(const fs::path& folder, int count, Random& random) {
  const fs::path corpus = folder / fmt::format("corpus{}", count);
  const std::string first = read_file(save_reproducer(
      {.spec = {.source = {.expression = "a % b"}, .types = {Type::I32}}, .witness = {{1, 1}}},
      corpus));
  for (int i = 1; i < count; ++i) {
    write_file(corpus / fmt::format("{}.repro", i),
               fmt::format("{}a = \"{}\"\nb = \"{}\"\n", first.substr(0, first.rfind("a = ")),
                           random() >> 32, random() >> 40 | 1));
  }
  time_command(fmt::format("repro, {} files", count), {"repro", corpus});
}

void bench_gate(const fs::path& folder) {
  const std::string manifest = MODCHECK_SOURCE_DIR "/modcheck.toml";
  time_command("gate of the catalog, cold",
               {"gate", "--manifest", manifest, "--cache", folder / "cache"}, 1);
  time_command("gate of the catalog, cached",
               {"gate", "--manifest", manifest, "--cache", folder / "cache"});
}

void bench_python() {
  for (const char* type : {"int8", "uint16", "int32", "int64", "float32", "float64"}) {
    const double theirs = std::stod(output_of({"python3", peer("oracle.py"), type}));
    const nlohmann::json result = result_of({"check", "py:numpy.remainder", "--type", type});
    const double ours = result.at("pairs").get<double>() / result.at("seconds").get<double>();
    print_row(fmt::format("check of numpy.remainder, {}", type), in_millions(ours),
              in_millions(theirs) + " NumPy alone", ours / theirs);
  }
}

}  // namespace

void bench_commands(uint64_t seed) {
  const ScratchFolder scratch;
  Random random(seed);
  bench_checks(scratch.path());
  bench_kernels();
  for (const int count : {1, 1000}) bench_rules(scratch.path(), count, random);
  for (const int count : {10, 1000}) bench_audit(scratch.path(), count, random);
  for (const int count : {10, 10'000}) bench_repro(scratch.path(), count, random);
  bench_gate(scratch.path());
  bench_python();
}

}  // namespace modcheck
