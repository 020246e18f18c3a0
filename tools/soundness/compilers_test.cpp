// Compares verdicts on random functions with what GCC and Clang build of them, under sanitizers and
// on every pair. Nothing of modcheck's takes part in the second half.

#include <fmt/format.h>

#include <random>

#include "oracle/text.h"
#include "targets/process/toolchain.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

constexpr int kFunctions = 14;

/// Each step leaves `r` as it is, unless some choice of its `$` makes it wrong or undefined.
struct Step {
  const char* code;
  std::vector<const char*> choices;
};

const std::vector<Step>& steps() {
  static const std::vector<Step> kSteps{
      {"{ volatile int t = a * $; (void)t; }", {"0xFFFFFF", "0x1000000", "0x1000001", "3"}},
      {"{ volatile unsigned t = 1u << (b & $); (void)t; }", {"15", "31", "32"}},
      {"{ volatile int t = (int)(a * $); (void)t; }", {"1e6f", "1.6e7f", "1.7e7f"}},
      {"{ int t[4] = {r, r, r, r}; const int* p = t; r = p[a & $]; }", {"1", "3", "4"}},
      {"{ int k = r; const int* p = &k; { int u = r; if (a > $) p = &u; } r = *p; }",
       {"127", "200", "126"}},
      {"{ const int& m = std::max($); r = m; }", {"r, r", "r, r", "r, -999"}},
      {"r = (char)r == $ ? r : 0;", {"(char)r", "(char)(r + 256)", "r"}},
      {"{ enum E { kOnly }; if (sizeof(E) $) r = 0; }", {"> 4", "== 3", "< 4"}},
      {"\n#if $\nr ^= a == 77;\n#endif\n",
       {"defined __FAST_MATH__", "defined __OPTIMIZE_SIZE__", "__cplusplus > 201703L", "0"}},
      {"for (int i = 0; i < (a & 7); ++i) r $;", {"+= 0", "*= 1", "^= i == 6"}},
      {"{ volatile int t = (INT_MAX - $) + a; (void)t; }", {"127", "200", "126"}},
  };
  return kSteps;
}

std::string random_functions(std::mt19937& random) {
  std::string text = "#include <algorithm>\n#include <climits>\n";
  for (int i = 0; i < kFunctions; ++i) {
    text += fmt::format(
        "signed char f{}(signed char a, signed char b) {{\n"
        "int r = a % b; if (r != 0 && (r < 0) != (b < 0)) r += b;\n",
        i);
    for (int k = 0; k < 2; ++k) {
      const Step& step = steps()[random() % steps().size()];
      text += replace_all(step.code, "$", step.choices[random() % step.choices.size()]) + "\n";
    }
    text += "return r; }\n";
  }
  return text;
}

/// Runs the function that its argument numbers.
std::string driver() {
  std::string names;
  for (int i = 0; i < kFunctions; ++i) names += fmt::format("f{}, ", i);
  return R"(#include <cstdlib>
#include "functions.cpp"
signed char (*volatile functions[])(signed char, signed char) = {)" +
         names + R"(};
int main(int, char** words) {
  for (int b = -128; b < 128; ++b) {
    for (int a = -128; a < 128 && b != 0; ++a) {
      int right = a;
      while (b > 0 ? right < 0 : right > 0) right += b;
      while (b > 0 ? right >= b : right <= b) right -= b;
      if (functions[std::atoi(words[1])](a, b) != right) return 1;
    }
  }
})";
}

class RealCompilers : public testing::TestWithParam<std::vector<std::string>> {};

TEST_P(RealCompilers, AgreeWithEachVerdict) {
  const std::vector<std::string>& flags = GetParam();
  std::seed_seq seed(flags.back().begin(), flags.back().end());
  std::mt19937 random(seed);
  const Sandbox sandbox;
  sandbox.write("functions.cpp", random_functions(random));
  sandbox.write("driver.cpp", driver());

  const bool wraps = std::ranges::contains(flags, "-fwrapv");
  for (const auto& [program, compiler] :
       {std::pair{"by_gcc", std::string("g++")}, {"by_clang", llvm_tool("clang++")}}) {
    // With no --compiler, the standard is Clang's.
    std::vector<std::string> build{compiler,
                                   "-std=gnu++17",
                                   "driver.cpp",
                                   "-w",
                                   "-o",
                                   program,
                                   "-fsanitize=undefined,address,float-cast-overflow",
                                   "-fno-sanitize-recover=all"};
    if (wraps) build.emplace_back("-fno-sanitize=signed-integer-overflow");
    build.append_range(flags);
    ASSERT_THAT(sandbox.execute(build), ExitsWith(0));
  }

  std::vector<std::string> check{"check", "--json", "--require", "complete"};
  for (int i = 0; i < kFunctions; ++i) check.push_back(fmt::format("functions.cpp:f{}", i));
  check.emplace_back("--");
  check.append_range(flags);
  const nlohmann::json results = sandbox.modcheck(check).results();

  int sound = 0;
  for (int i = 0; i < kFunctions; ++i) {
    const auto passes = [&](const char* program) {
      return sandbox
                 .execute(
                     {"env", "ASAN_OPTIONS=detect_leaks=0:symbolize=0", program, std::to_string(i)})
                 .exit_code == 0;
    };
    const bool is_right = passes("./by_gcc") && passes("./by_clang");
    sound += is_right ? 1 : 0;
    EXPECT_THAT(
        results.at(i).at("verdict").get<std::string>(),
        testing::AnyOfArray(is_right ? std::vector{"proved", "exhausted"} : std::vector{"refuted"}))
        << "f" << i << " of\n"
        << sandbox.read("functions.cpp");
  }
  EXPECT_GT(sound, 0);
  EXPECT_LT(sound, kFunctions);
}

INSTANTIATE_TEST_SUITE_P(Flags, RealCompilers,
                         testing::Values(std::vector<std::string>{"-O0"},
                                         std::vector<std::string>{"-O1", "-fwrapv"},
                                         std::vector<std::string>{"-Os", "-funsigned-char"},
                                         std::vector<std::string>{"-std=c++20", "-fshort-enums"}));

}  // namespace

}  // namespace modcheck
