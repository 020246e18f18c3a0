// Input as people really save it, input past the limits, and interruptions.

#include "targets/catalog/catalog.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

std::string repeated(std::string_view text, size_t count) {
  std::string all;
  for (size_t i = 0; i < count; ++i) all += text;
  return all;
}

TEST(SavedFiles, WorkWithCrlfABomAndOddPaths) {
  const Sandbox sandbox;
  const auto save = [&](const std::string& extension, const std::string& text) {
    std::string file = "ré sumé $(x)/a 'b'" + extension;
    sandbox.write(file, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
    return file;
  };
  std::vector<std::string> words{"check", "--type", "Int32", "--require", "complete"};
  for (const auto& [language, extension] : {std::pair{Language::C, ".c"},
                                            {Language::Cxx, ".CPP"},
                                            {Language::Cuda, ".cu"},
                                            {Language::Hip, ".hip"},
                                            {Language::OpenCl, ".cl"},
                                            {Language::Glsl, ".glsl"},
                                            {Language::Llvm, ".ll"},
                                            {Language::Mlir, ".mlir"}}) {
    words.push_back(save(extension, emit(Operation::FloorMod, Type::I32, language)));
  }
  words.push_back(save(".comp", read_file(source_path("targets/catalog/correct/kernel.comp"))));
  const Outcome outcome = sandbox.modcheck(words);
  EXPECT_THAT(outcome.out, HasSubstr("9 proved")) << outcome;
  EXPECT_THAT(
      sandbox.modcheck(
          {"audit",
           save(".spvasm", read_file(source_path("targets/front/spirv/cases/signless.spvasm")))}),
      ExitsWith(1));
  EXPECT_THAT(
      sandbox.modcheck({"rule", save(".rules", "# one\n\n  x // 1 == x\n"), "--type", "I32"}),
      ExitsWith(0));
}

TEST(Locales, DoNotChangeNumbers) {
  const Sandbox sandbox;
  if (sandbox.execute({"localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"}).exit_code != 0)
    GTEST_SKIP() << "the locales package is not installed";
  const auto oracle = [&](const char* a) {
    return sandbox.execute({"LOCPATH=" + sandbox.path().string(), "LC_ALL=de_DE.UTF-8", "modcheck",
                            "oracle", "--type", "float32", a, "2"});
  };
  EXPECT_EQ(oracle("3.5").out, "1.5\n");
  EXPECT_THAT(oracle("3,5").err, HasSubstr("3,5"));
}

TEST(Limits, AreMetWithAClearAnswerInAGigabyte) {
  const Sandbox sandbox;
  const auto run = [&](std::vector<std::string> words) {
    words.insert(words.begin(), {"prlimit", "--data=1000000000", "modcheck"});
    const Outcome outcome = sandbox.execute(words);
    EXPECT_GE(outcome.exit_code, 0);
    return outcome.text();
  };
  sandbox.write("big.ll", "");
  fs::resize_file(sandbox.path() / "big.ll", 5'000'000'000);
  EXPECT_THAT(run({"check", "big.ll"}), HasSubstr("limit of 64 MiB"));
  EXPECT_THAT(run({"rule", repeated("(", 1000) + "x" + repeated(")", 1000) + " == x"}),
              HasSubstr("nested more than 200"));
  sandbox.write("long.rules", repeated("x + ", 10'000'000) + "x == x");
  EXPECT_THAT(run({"rule", "long.rules"}), HasSubstr("at most 4000 tokens"));
  sandbox.write("modcheck.toml", "x = " + repeated("[", 100'000));
  EXPECT_THAT(run({"gate"}), HasSubstr("nested"));
  sandbox.write("deep.ll", "@g = global " + repeated("[1 x ", 200'000));
  EXPECT_THAT(run({"check", "deep.ll"}), HasSubstr("nested more than"));
  sandbox.write("calls.cpp",
                R"(template <int N> unsigned g(unsigned x) { return g<N - 1>(g<N - 1>(x) * 3) + 1; }
template <> unsigned g<0>(unsigned x) { return x; }
unsigned f(unsigned a, unsigned b) { return a == 12345 && b == 999 && g<22>(a) == 0 ? 1 : a % b; })");
  EXPECT_THAT(run({"check", "calls.cpp", "--fn", "f", "--time", "500ms"}), HasSubstr("too large"));
}

TEST(Interruption, ReportsWhatIsKnownAndLeavesNothing) {
  const Sandbox sandbox;
  sandbox.write("tmp/keep", "");
  // The signal follows the start of a worker, however slow the machine is.
  const Outcome outcome = sandbox.execute({"bash", "-c", R"(set -m
    TMPDIR=$PWD/tmp modcheck check --cxx 'a % b' --type u64 --engine fuzz --time 1h --json &
    until grep -qs worker $(sed 's#\([0-9]\+\)#/proc/\1/comm#g' /proc/$!/task/*/children) /dev/null; do sleep 0.1; done
    stat -c %a tmp/modcheck-* >&2
    kill -INT $!; wait $!)"});
  EXPECT_THAT(outcome, ExitsWith(3));
  EXPECT_THAT(outcome.result()["reason"].get<std::string>(), HasSubstr("interrupted"));
  EXPECT_THAT(outcome.err, testing::StartsWith("700"));
  EXPECT_EQ(files_under(sandbox.path() / "tmp").size(), 1);
}

}  // namespace

}  // namespace modcheck
