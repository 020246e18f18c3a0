// Old or partial evidence must never give a pass.
#include <fmt/format.h>

#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

/// Right if STEP is 0.
constexpr auto kStepped = "unsigned f(unsigned a, unsigned b) { return a % b + STEP; }\n";
/// Right, but beyond Z3.
constexpr auto kReciprocal = R"(unsigned f(unsigned a, unsigned b) {
  unsigned long m = ~0ul / b + 1;
  return (unsigned __int128)(m * a) * b >> 64;
}
)";

constexpr auto kMakesCompiler = R"(printf '#!/bin/sh\nexec cc "$@"\n' > my-cc && chmod +x my-cc)";

class Evidence : public testing::Test, public Sandbox {
 protected:
  void write_target(const std::string& source, const std::string& keys = "") const {
    write("mod.c", source);
    write("modcheck.toml", "[[target]]\nsource = 'mod.c'\n" + keys);
  }

  Outcome shell(const std::string& script) const { return execute({"bash", "-c", script}); }

  /// The gate passes, from its cache the second time, and fails once `file` has `text`.
  void expect_gate_to_see(const std::string& file, const std::string& text,
                          const std::string& gate = "modcheck gate") const {
    ASSERT_THAT(shell(gate), ExitsWith(0));
    EXPECT_THAT(shell(gate).out, HasSubstr("(cached)"));
    write(file, text);
    EXPECT_THAT(shell(gate), ExitsWith(1));
  }

  /// Sweeps one half in the checkout `folder`.
  void sweep(const std::string& folder, const std::string& words) const {
    const Outcome outcome = shell(fmt::format(
        "cd {0} && modcheck check --engine sweep --shard {0}/2 --save out {1}", folder, words));
    ASSERT_THAT(outcome, ExitsWith(0));
  }

  std::string merged_verdict() const {
    return modcheck({"merge", "1/out", "2/out", "--into", "all", "--json"}).result()["verdict"];
  }

  /// Two shards of one build are exhausted. They are not once `change` has run in one checkout.
  void expect_merge_to_see(const std::string& build, const std::string& change,
                           const std::string& words) const {
    for (const std::string folder : {"1", "2"}) {
      write(folder + "/step.h", "#define STEP 0\n");
      write(folder + "/mod.c", replace_all(std::string("#include \"step.h\"\n") + kStepped,
                                           "unsigned", "unsigned char"));
      ASSERT_THAT(shell(fmt::format("cd {} && {}", folder, build)), ExitsWith(0));
      sweep(folder, words);
    }
    EXPECT_EQ(merged_verdict(), "exhausted");
    ASSERT_THAT(shell("cd 2 && " + change), ExitsWith(0));
    sweep("2", words);
    EXPECT_EQ(merged_verdict(), "inconclusive");
  }
};

TEST_F(Evidence, CacheSeesAConfigFile) {
  write("flags/step.cfg", "-DSTEP=0\n");
  write_target(kStepped, "flags = ['--config=flags/step.cfg']\n");
  expect_gate_to_see("flags/step.cfg", "-DSTEP=1\n", "cd flags && modcheck gate");
}

TEST_F(Evidence, CacheSeesAResponseFile) {
  write("step.rsp", "-DSTEP=0\n");
  write_target(kStepped, "flags = ['@step.rsp']\n");
  ASSERT_THAT(modcheck({"gate"}), ExitsWith(0));
  write("step.rsp", "-DSTEP=1\n");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
}

TEST_F(Evidence, CacheSeesAHeaderThatShadowsThroughCpath) {
  write("second/step.h", "#define STEP 0\n");
  write_target(std::string("#include <step.h>\n") + kStepped);
  expect_gate_to_see("first/step.h", "#define STEP 1\n", "CPATH=first:second modcheck gate");
}

TEST_F(Evidence, CacheSeesAHeaderThatShadowsThroughALongFlag) {
  write("second/sub/step.h", "#define STEP 0\n");
  write_target(std::string("#include <sub/step.h>\n") + kStepped,
               "flags = ['--include-directory=first', '--include-directory', 'second']\n");
  expect_gate_to_see("first/sub/step.h", "#define STEP 1\n", "cd second && modcheck gate");
}

TEST_F(Evidence, CacheSeesAHeaderThatShadowsAForcedOne) {
  write("include/step.h", "#define STEP 0\n");
  write("src/mod.c", kStepped);
  write("modcheck.toml",
        "[[target]]\nsource = 'src/mod.c'\nflags = ['-Iinclude', '-include', 'step.h']\n");
  expect_gate_to_see("step.h", "#define STEP 1\n");
}

TEST_F(Evidence, CacheSeesAHeaderThatIsProbedFor) {
  write_target(
      std::string("#if __has_include(\"on.h\")\n#define STEP 1\n#else\n#define STEP 0\n#endif\n") +
      kStepped);
  ASSERT_THAT(modcheck({"gate"}), ExitsWith(0));
  write("on.h", "");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
}

TEST_F(Evidence, CacheSeesAHeaderGainALanguage) {
  write("mod.h", "#include \"either.h\"\n");
  write("either.h", R"(#ifdef __cplusplus
inline unsigned f(unsigned a, unsigned b) { return a % b; }
#else
#include "for_c.h"
#endif
)");
  write("for_c.h", "");
  write("modcheck.toml", "[[target]]\nsource = 'mod.h'\nfn = 'f'\n");
  expect_gate_to_see("for_c.h",
                     "static unsigned f(unsigned a, unsigned b) { return a & (b - 1); }\n");
}

TEST_F(Evidence, CacheSeesTheEnvironment) {
  write_target(kStepped, "flags = ['-DSTEP=0']\n");
  ASSERT_THAT(modcheck({"gate"}), ExitsWith(0));
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("(cached)"));
  for (const char* setting :
       {"CCC_OVERRIDE_OPTIONS=+-DOTHER", "NVCC_APPEND_FLAGS=-G", "PATH=$PATH:/none"})
    EXPECT_THAT(shell(setting + std::string(" modcheck gate")).out, Not(HasSubstr("(cached)")))
        << setting;
}

TEST_F(Evidence, CacheSeesAShadersIncludeWithoutDebugInformation) {
  write("half.comp", R"(#version 450
#include "step.glsl"
layout(binding = 0) buffer Data { uint data[]; };
void main() { data[0] = data[1] / (data[2] | STEP); }
)");
  for (const char* flag : {"-g0", "-gVS"}) {
    write("step.glsl", "#define STEP 1u\n");
    write("modcheck.toml", fmt::format("[[shader]]\nsource = 'half.comp'\nflags = ['{}']\n", flag));
    expect_gate_to_see("step.glsl", "#define STEP 0u\n");
  }
}

TEST_F(Evidence, MergeSeesTwoBuildsOfALibrary) {
  const std::string build = "cc -shared -fPIC mod.c -o libmod.so";
  expect_merge_to_see(build, build + " -O2", "libmod.so --fn f --type u8");
}

TEST_F(Evidence, MergeSeesTwoBuildsByAnotherCompiler) {
  expect_merge_to_see(kMakesCompiler, "sed -i 's/cc /cc -O0 /' my-cc", "mod.c --compiler ./my-cc");
}

TEST_F(Evidence, MergeSeesAHeaderAndNotItsFolder) {
  expect_merge_to_see("true", "echo '#define STEP (1 - 1)' > step.h", "mod.c -- -I$PWD");
}

TEST_F(Evidence, MergeSeesAFlagWithASlash) {
  expect_merge_to_see("echo 1/2 > value", "echo 1/3 > value", "mod.c -- -DRATIO=$(cat value)");
}

TEST_F(Evidence, MergeSeesAFileLargerThanAnySource) {
  expect_merge_to_see(std::string(kMakesCompiler) + " && truncate -s 70M my-cc", "echo >> my-cc",
                      "mod.c --compiler ./my-cc");
}

TEST_F(Evidence, MergeSeesTwoVersionsOfAShader) {
  write("modcheck.toml", "[[shader]]\nsource = 'a.comp'\n");
  for (const std::string part : {"1", "2"}) {
    write("a.comp", "#version 450\nlayout(binding = 0) buffer D { uint d; };\nvoid main() { d /= " +
                        part + "0u; }\n");
    ASSERT_THAT(
        modcheck({"fuzz", "--time", "50ms", "--shard", part + "/2", "--corpus", part + "/out"}),
        ExitsWith(0));
  }
  EXPECT_EQ(merged_verdict(), "inconclusive");
}

TEST_F(Evidence, MergeTellsTargetsApartByTheirFlags) {
  write_target(kStepped,
               "flags = ['-DSTEP=0']\n[[target]]\nsource = 'mod.c'\nflags = ['-DSTEP=0u']\n");
  ASSERT_THAT(shell("for i in 1 2; do modcheck fuzz --time 100ms --shard $i/2 --corpus $i; done"),
              ExitsWith(0));
  EXPECT_THAT(modcheck({"merge", "1", "2", "--into", "all"}).out, HasSubstr("2 proved"));
}

TEST_F(Evidence, MergeOfWholeReportsKeepsTheWeakerVerdict) {
  ASSERT_THAT(shell("c() { modcheck check --cxx 'a % b' --type u32 --json \"$@\"; }; "
                    "c > proved.json && c --engine edges > tested.json"),
              ExitsWith(0));
  EXPECT_EQ(modcheck({"merge", "proved.json", "tested.json", "--into", "all", "--json"})
                .result()["verdict"],
            "tested");
}

TEST_F(Evidence, MergeDoesNotPassWithoutANamedReport) {
  ASSERT_THAT(shell("modcheck check --cxx 'a % b' --type u32 --json > a.json"), ExitsWith(0));
  EXPECT_THAT(modcheck({"merge", "a.json", "b.json", "--into", "all"}), ExitsWith(3));
}

TEST_F(Evidence, MergeDoesNotJoinSweepsOfTwoDevices) {
  ASSERT_THAT(shell("mkdir 1 2"), ExitsWith(0));
  sweep("1", "--cxx 'a % b' --type u8");
  sweep("2", "--cxx 'a % b' --type u8 --device none");
  EXPECT_EQ(merged_verdict(), "inconclusive");
}

TEST_F(Evidence, AProofThatTheClockStopsIsInconclusiveAndNotCached) {
  write_target(kReciprocal, "time = '1ms'\n");
  for (int run = 0; run < 2; ++run) {
    const Outcome outcome = modcheck({"gate"});
    EXPECT_THAT(outcome, ExitsWith(3));
    EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("time ran out"), Not(HasSubstr("cached"))));
  }
  const Outcome campaign = modcheck({"fuzz", "--time", "3s", "--json"});
  EXPECT_THAT(campaign, ExitsWith(3));
  EXPECT_THAT(
      modcheck({"rule", "eucliddiv(eucliddiv(x, p), q) == eucliddiv(x, p * q) if p > 0 and q > 0",
                "--time", "1ms"}),
      ExitsWith(3));
}

TEST_F(Evidence, AProofThatItsWorkLimitStopsIsTested) {
  write("mod.c", kReciprocal);
  const Outcome outcome = modcheck({"check", "mod.c", "--jobs", "1"});
  EXPECT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(outcome.out, HasSubstr("did not settle it within its limits"));
}

TEST_F(Evidence, ASweepSettlesWhatTheClockKeptFromZ3) {
  const Outcome outcome =
      modcheck({"check", "--cxx", "a % b", "--type", "u8", "--time", "0.001ms", "--json"});
  EXPECT_EQ(outcome.result()["verdict"], "exhausted");
}

TEST_F(Evidence, SmallValuesRefuteARuleWithoutZ3) {
  for (const char* rule : {"x // y == x // y + (x == -67 and y == 59)",
                           "x * y * z == x * y * z + (x == 11 and y == -17 and z == 13)"})
    EXPECT_THAT(modcheck({"rule", rule, "--time", "0.001ms"}), ExitsWith(1)) << rule;
}

TEST_F(Evidence, AnInterruptedCampaignSaysSoInEveryReport) {
  write_target(kStepped, "flags = ['-DSTEP=0']\n");
  // The signal follows the first saved seeds, however slow the machine is.
  const Outcome outcome = shell(R"(
    modcheck fuzz --time 30s --jobs 1 --shard 1/2 --corpus 1 --junit r.xml --sarif r.sarif --html r.html --markdown r.md &
    until [ -d 1/seeds ]; do sleep 0.05; done
    kill -TERM $!; wait $!)");
  EXPECT_THAT(outcome, ExitsWith(3));
  EXPECT_THAT(outcome.out, HasSubstr("the campaign was interrupted"));
  for (const char* file : {"r.xml", "r.sarif", "r.html", "r.md", "1/reports/shard-1-of-2.json"})
    EXPECT_THAT(read(file), HasSubstr("interrupted")) << file;
  ASSERT_THAT(modcheck({"fuzz", "--time", "100ms", "--shard", "2/2", "--corpus", "2"}),
              ExitsWith(0));
  for (const Words& words :
       {Words{"merge", "2", "1", "--into", "all"}, {"merge", "1", "--into", "all"}}) {
    const Outcome merged = modcheck(words);
    EXPECT_THAT(merged, ExitsWith(3));
    EXPECT_THAT(merged.out, HasSubstr("shard 1/2: the campaign was interrupted"));
  }
}

TEST_F(Evidence, AMistypedCorpusIsAnError) {
  write_target(kStepped, "flags = ['-DSTEP=0']\n");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(0));
  EXPECT_THAT(modcheck({"gate", "--corpus", "typo"}), ExitsWith(2));
  EXPECT_THAT(modcheck({"export", "--onnx", "out", "--corpus", "typo"}), ExitsWith(2));
}

TEST_F(Evidence, ACorpusIncludesItsLinkedFolders) {
  write_target(kStepped, "flags = ['-DSTEP=0']\n");
  ASSERT_THAT(modcheck({"check", "--cxx", "a % b", "--type", "i32", "--save", "old"}),
              ExitsWith(1));
  ASSERT_THAT(shell("mkdir corpus && ln -s ../old corpus/old && ln -s . corpus/again"),
              ExitsWith(0));
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("2 still failing"));
}

TEST_F(Evidence, AReproducerOfAnotherBuildIsReplayedOnThatBuild) {
  write_target("#ifdef OTHER\n#define STEP 1\n#else\n#define STEP 0\n#endif\n" +
               std::string(kStepped));
  write("my-cc", "#!/bin/sh\nexec cc -DOTHER \"$@\"\n");
  fs::permissions(path() / "my-cc", fs::perms::owner_all);
  ASSERT_THAT(modcheck({"check", "mod.c", "--compiler", "./my-cc", "--save", "corpus"}),
              ExitsWith(1));
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("STILL FAILING"));
}

TEST_F(Evidence, AReproducerOfAnotherInstanceIsReplayedOnThatInstance) {
  write("mod.cpp",
        std::string("template <class T, int STEP> T f(T a, T b) { return a % b + STEP; }\n"));
  write("modcheck.toml", "[[target]]\nsource = 'mod.cpp'\nfn = 'f<unsigned, 0>'\ntype = 'u32'\n");
  ASSERT_THAT(
      modcheck({"check", "mod.cpp", "--fn", "f<unsigned, 1>", "--type", "u32", "--save", "corpus"}),
      ExitsWith(1));
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
}

TEST_F(Evidence, AReproducerIsFixedOnlyInEveryVariant) {
  write("mod.h", std::string("#define STEP 1\n") + kStepped);
  ASSERT_THAT(modcheck({"check", "mod.h", "--save", "corpus"}), ExitsWith(1));
  for (const char* directive : {"#ifdef", "#ifndef"}) {
    write("mod.h", fmt::format("{} __cplusplus\n#define STEP 1\n#else\n#define STEP 0\n#endif\n{}",
                               directive, kStepped));
    EXPECT_THAT(modcheck({"repro", "corpus"}), ExitsWith(1)) << directive;
  }
}

TEST_F(Evidence, ATargetThatLacksEveryTypeDoesNotPassBesideAnother) {
  write("broken.cpp", "template <class T> T f(T a, T b) { return a.rem(b); }\n");
  write_target(kStepped, "flags = ['-DSTEP=0']\n[[target]]\nsource = 'broken.cpp'\ntype = 'all'\n");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(3));
  EXPECT_THAT(modcheck({"check", "mod.c", "broken.cpp", "--type", "all", "--", "-DSTEP=0"}),
              ExitsWith(3));
}

TEST_F(Evidence, InitRequiresEachProofThatThereIs) {
  const std::string helpers = R"(unsigned floor_mod(unsigned a, unsigned b) { return a % b + STEP; }
unsigned long floor_mod(unsigned long a, unsigned long b) { static volatile int zero; return a % b + zero; }
)";
  write("math.cpp", replace_all(helpers, "STEP", "0"));
  ASSERT_THAT(modcheck({"init"}), ExitsWith(0));
  EXPECT_THAT(read("modcheck.toml"), HasSubstr("type = \"u32\"\nrequire = \"complete\"\n"));
  const Outcome first = modcheck({"gate"});
  EXPECT_THAT(first, ExitsWith(0));
  EXPECT_THAT(first.out, HasSubstr("1 proved, 1 tested"));
  write("math.cpp", "static volatile unsigned step;\n" + replace_all(helpers, "STEP", "step"));
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(3));
}

TEST_F(Evidence, ARegionWithNoValueExcusesNothing) {
  write_target(kStepped,
               "flags = ['-DSTEP=0']\nexceptional = 'no-crash'\nassume = 'a // b < 100'\n"
               "known = [{ kind = 'undefined', where = 'a // b < 100', reason = 'small' }]\n");
  EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
}

}  // namespace
}  // namespace modcheck
