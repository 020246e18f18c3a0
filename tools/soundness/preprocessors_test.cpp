// A source of random conditions is right only if modcheck takes exactly the branches that the real
// compiler takes when it is run on the same file.

#include <fmt/format.h>

#include <random>

#include "oracle/text.h"
#include "targets/front/clang/dialect.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/process/toolchain.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

using Words = std::vector<std::string>;

constexpr int kBranches = 60;

constexpr auto kConditions = std::to_array<const char*>({"defined __clang__",
                                                         "__GNUC__ >= 5",
                                                         "defined __OPTIMIZE__",
                                                         "defined __OPTIMIZE_SIZE__",
                                                         "defined __NO_INLINE__",
                                                         "defined __FAST_MATH__",
                                                         "defined __PIC__",
                                                         "defined __PIE__",
                                                         "defined __SSP_STRONG__",
                                                         "defined __SANITIZE_ADDRESS__",
                                                         "defined __CHAR_UNSIGNED__",
                                                         "defined __AVX2__",
                                                         "defined __x86_64__",
                                                         "defined __STRICT_ANSI__",
                                                         "defined NDEBUG",
                                                         "__cplusplus >= 202002L",
                                                         "__cplusplus >= 201703L",
                                                         "defined __has_feature",
                                                         "__has_builtin(__builtin_bitreverse32)",
                                                         "__has_include(<quadmath.h>)",
                                                         "__has_include(\"beside.h\")",
                                                         "defined INT64_MAX",
                                                         "defined __CUDACC__",
                                                         "defined __NVCC__",
                                                         "defined __CUDA__",
                                                         "__CUDA_ARCH__ >= 860",
                                                         "__CUDACC_VER_MAJOR__ >= 12",
                                                         "CUDART_VERSION >= 12000",
                                                         "defined CUDA_VERSION",
                                                         "defined __CUDACC_RDC__",
                                                         "defined __CUDACC_DEBUG__",
                                                         "defined __CUDA_ARCH_FEAT_SM90_ALL",
                                                         "defined __NVPTX__",
                                                         "defined __CUDACC_RELAXED_CONSTEXPR__",
                                                         "defined SEEN",
                                                         "LEVEL > 1"});

/// Each branch that is taken adds a bit to the constant `kTaken`.
std::string random_source(std::mt19937& random, const char* qualifier) {
  std::string text;
  int branches = 0;
  const std::function<void(int)> add_group = [&](int depth) {
    const auto condition = [&] {
      return fmt::format("{}({})", random() % 2 == 0 ? "!" : "",
                         kConditions[random() % kConditions.size()]);
    };
    for (const std::string& line :
         {"#if " + condition(), "#elif " + condition(), std::string("#else")}) {
      text += line + "\n";
      if (branches < kBranches) text += fmt::format("+ 1ull * (1ull << {})\n", branches++);
      if (random() % 8 == 0) text += random() % 2 == 0 ? "#define SEEN\n" : "#undef SEEN\n";
      if (depth < 2 && random() % 4 == 0) add_group(depth + 1);
    }
    text += "#endif\n";
  };
  while (branches < kBranches) add_group(0);
  return fmt::format(
      "#include <stdint.h>\nconstexpr unsigned long long kTaken = 0\n{};\n"
      "{} unsigned f(unsigned a, unsigned b) {{ return a % b + (kTaken != TAKEN); }}\n",
      text, qualifier);
}

struct Toolchain {
  std::string name;
  std::string file;
  Words command;
  /// What tells modcheck of the same compiler.
  Words options;
  Words flags;
};

class Preprocessors : public testing::TestWithParam<Toolchain> {};

TEST_P(Preprocessors, ChooseTheBranchesThatAreChecked) {
  const Toolchain& real = GetParam();
  const bool is_cuda = real.file.ends_with(".cu");
  Words command = real.command;
  if (is_cuda) {
    if (!cuda_toolkit()) GTEST_SKIP() << "the CUDA toolkit is not installed";
    command[0] = *cuda_toolkit() / "bin/nvcc";
  }
  command.append_range(real.flags);
  command.insert(command.end(), {"-E", real.file});
  std::seed_seq seed(real.name.begin(), real.name.end());
  std::mt19937 random(seed);
  const Sandbox sandbox;
  sandbox.write("beside.h", "");
  for (int round = 0; round < 2; ++round) {
    sandbox.write(real.file, random_source(random, is_cuda ? "__device__" : ""));
    const Outcome preprocessed = sandbox.execute(command);
    ASSERT_THAT(preprocessed, ExitsWith(0));
    uint64_t taken = 0;
    constexpr std::string_view kMark = "+ 1ull * (1ull << ";
    for (const std::string& line : split_lines(preprocessed.out)) {
      if (line.starts_with(kMark)) taken |= uint64_t{1} << std::stoi(line.substr(kMark.size()));
    }
    Words check{"check", real.file, "--json", "--device", "cpu"};
    check.append_range(real.options);
    check.insert(check.end(), {"--", fmt::format("-DTAKEN={}ull", taken)});
    check.append_range(real.flags);
    const Outcome checked = sandbox.modcheck(check);
    EXPECT_EQ(checked.result().at("verdict"), "proved") << checked << sandbox.read(real.file);
  }
}

INSTANTIATE_TEST_SUITE_P(
    Toolchains, Preprocessors,
    testing::Values(
        Toolchain{"clang", "f.cpp", {llvm_tool("clang++")}, {}, {}},
        Toolchain{"clang_fast",
                  "f.cpp",
                  {llvm_tool("clang++")},
                  {},
                  {"-Ofast", "-std=c++20", "-fno-pie", "-DLEVEL=2"}},
        Toolchain{"clang_guarded",
                  "f.cpp",
                  {llvm_tool("clang++")},
                  {},
                  {"-Os", "-fsanitize=address", "-fstack-protector-strong", "-funsigned-char"}},
        Toolchain{"gcc", "f.cpp", {"g++"}, {"--compiler", "g++"}, {}},
        Toolchain{"gcc_strict",
                  "f.cpp",
                  {"g++"},
                  {"--compiler", "g++"},
                  {"-O0", "-std=c++20", "-DNDEBUG"}},
        Toolchain{"nvcc", "f.cu", {"nvcc"}, {}, {"-arch=sm_80"}},
        Toolchain{"nvcc_tuned",
                  "f.cu",
                  {"nvcc"},
                  {},
                  {"-gencode", "arch=compute_90a,code=sm_90a", "-rdc=true", "-O3",
                   "--expt-relaxed-constexpr", "-Xcompiler", "-DLEVEL=2,-fPIC"}},
        Toolchain{"nvcc_debug", "f.cu", {"nvcc"}, {}, {"-arch", "sm_86", "-G", "--std=c++20"}}),
    [](const auto& info) { return info.param.name; });

// The flags that modcheck adds are meant to leave every predefined macro as it is.
TEST(OwnFlags, DoNotShowToThePreprocessor) {
  const Sandbox sandbox;
  sandbox.write("empty.c", "");
  for (const Words& flags :
       {Words{}, Words{"-O2"}, Words{"-Oz", "-fPIC"}, Words{"-O3", "-O0", "-g"}}) {
    const auto macros = [&](const Words& with) {
      Words lines = split_lines(
          sandbox.execute(Words{llvm_tool("clang"), "-dM", "-E", "empty.c"} + with).out);
      std::ranges::sort(lines);
      std::erase(lines, "#define __GCC_HAVE_DWARF2_CFI_ASM 1");
      return lines;
    };
    EXPECT_THAT(macros(flags), testing::Not(testing::IsEmpty()));
    EXPECT_EQ(macros(clang_flags({.language = Language::C, .users_flags = flags})), macros(flags));
  }
}

}  // namespace

}  // namespace modcheck
