// The modcheck command on drivers and cards of several ages and modes.
#include <fmt/format.h>

#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using Words = std::vector<std::string>;

constexpr auto kPlain = "__device__ unsigned f(unsigned a, unsigned b) { return a % b; }\n";
/// Its image tells which branches were compiled.
constexpr auto kMarked = R"(#if __CUDA_ARCH__ == 700
__global__ void built_for_70() {}
#elif __CUDA_ARCH__ == 800
__global__ void built_for_80() {}
#endif
__device__ unsigned f(unsigned a, unsigned b) { return a % b; }
)";

class OnFakeGpu : public testing::Test, public Sandbox {
 protected:
  void set(const std::string& name, const std::string& value) {
    variables_.push_back(name + "=" + value);
  }

  void plug_in(int card, int driver) {
    set("FAKE_CUDA_CARD", std::to_string(card));
    set("FAKE_CUDA_DRIVER", std::to_string(driver));
  }

  /// NVIDIA's Python package of NVRTC 12, from tools/test-requirements.txt, becomes the toolkit.
  bool use_nvrtc_12() {
    const Outcome found =
        execute({"python3", "-c", "import nvidia.cuda_nvrtc as n; print(n.__path__[0])"});
    set("CUDA_PATH", std::string(trim(found.out)));
    return found.exit_code == 0;
  }

  Outcome run(const Words& arguments) const {
    Words words = variables_;
    words.emplace_back("modcheck");
    words.append_range(arguments);
    return execute(words);
  }

  Outcome check(std::string_view source, const Words& more = {}) const {
    write("f.cu", source);
    Words words{"check", "f.cu", "--device", "cuda", "--json"};
    words.append_range(more);
    return run(words);
  }

  static std::string driver_of(const Outcome& outcome) {
    return outcome.result().at("device").at("driver");
  }

  void expect_no_refusal() const {
    EXPECT_TRUE(fs::exists(path() / "image"));
    EXPECT_FALSE(fs::exists(path() / "refused"));
  }

 private:
  Words variables_{"LD_LIBRARY_PATH=" MODCHECK_FAKE_DRIVER,
                   "CUDA_HOME=", "CUDA_PATH=" MODCHECK_CUDA_TOOLKIT,
                   "FAKE_CUDA_FOLDER=" + path().string()};
};

TEST_F(OnFakeGpu, CompilesOnceWithTheUsersNvccForTheArchitectureThatWasProved) {
  plug_in(90, 13000);
  write("bin/nvcc", fmt::format("#!/bin/sh\necho \"$@\" >> {}/calls\nexec {}/bin/nvcc \"$@\"\n",
                                path().string(), MODCHECK_CUDA_TOOLKIT));
  fs::permissions(path() / "bin/nvcc", fs::perms::owner_all);
  set("PATH", fmt::format("{}/bin:{}:{}", path().string(), beside_executable("").string(),
                          std::getenv("PATH")));
  const Outcome outcome = check(kMarked, {"--engine", "fuzz", "--time", "0.3s", "--jobs", "3"});
  ASSERT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(driver_of(outcome), HasSubstr("sm_90, nvcc"));
  EXPECT_THAT(read("image"), AllOf(StartsWith("\177ELF"), HasSubstr("built_for_80")));
  EXPECT_THAT(split_lines(read("calls")), testing::Contains(HasSubstr("--ptx")).Times(1));
}

TEST_F(OnFakeGpu, TakesHostCodeStandardHeadersAndAwkwardFlags) {
  write("my headers/first.h", "__device__ inline unsigned same(unsigned x) { return x; }\n");
  constexpr auto kSource = R"(#include <algorithm>
#include <cfloat>
#include <cinttypes>
#include <climits>
static_assert(LONG_MIN < 0 && FLT_MAX > 0 && sizeof TEXT == sizeof "$a, `b`");
__device__ unsigned f(unsigned a, unsigned b) { return same(a) % b; }
__global__ void k(unsigned* p) { *p = f(p[0], p[1]); }
int main() { k<<<std::max(1, 2), 1>>>(nullptr); }
)";
  EXPECT_THAT(check(kSource, {"--", "-I", "my headers", "-include", "first.h", "-DTEXT=\"$a, `b`\"",
                              "-rdc=true", "-G", "--fmad=false"}),
              ExitsWith(0));
}

TEST_F(OnFakeGpu, TurnsToNvrtcWhereNvccFails) {
  const Outcome outcome = check(kMarked, {"--", "-ccbin", "/bin/false"});
  ASSERT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(driver_of(outcome), HasSubstr("NVRTC"));
}

TEST_F(OnFakeGpu, NamesTheToolkitThatAnOldDriverNeeds) {
  plug_in(86, 11080);
  const Outcome outcome = check(kPlain);
  EXPECT_THAT(outcome, ExitsWith(3));
  EXPECT_THAT(outcome.out, HasSubstr("set CUDA_PATH to a CUDA 11 toolkit"));
  EXPECT_FALSE(fs::exists(path() / "image"));
}

TEST_F(OnFakeGpu, GivesACubinToADriverThatIsOlderThanTheCompiler) {
  if (!use_nvrtc_12()) GTEST_SKIP() << "NVRTC 12 is not installed";
  plug_in(86, 12040);
  const Outcome outcome = check(kMarked);
  ASSERT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(driver_of(outcome), HasSubstr("NVRTC 12"));
  EXPECT_THAT(read("image"), AllOf(StartsWith("\177ELF"), HasSubstr("built_for_80")));
  plug_in(90, 12040);
  EXPECT_THAT(check(kPlain), ExitsWith(0));
}

TEST_F(OnFakeGpu, RunsOnAV100WithACompilerThatKnowsIt) {
  if (!use_nvrtc_12()) GTEST_SKIP() << "NVRTC 12 is not installed";
  plug_in(70, 13000);
  EXPECT_THAT(check(kPlain), ExitsWith(0));
  EXPECT_THAT(check(kMarked, {"--", "-arch=sm_70"}), ExitsWith(0));
  EXPECT_THAT(read("image"), HasSubstr("built_for_70"));
}

TEST_F(OnFakeGpu, NamesTheToolkitThatAV100Needs) {
  plug_in(70, 13000);
  const Outcome outcome = check(kPlain);
  // The loader may find an NVRTC 12 of the system's.
  EXPECT_THAT(
      outcome.out,
      HasSubstr(outcome.exit_code == 0 ? "NVRTC 12" : "set CUDA_PATH to a CUDA 12 toolkit"));
}

TEST_F(OnFakeGpu, NeverRunsOtherBranchesThanWereProved) {
  plug_in(75, 13000);
  Outcome outcome = check(kMarked);
  EXPECT_THAT(outcome, ExitsWith(3));
  EXPECT_THAT(outcome.out, HasSubstr("Add -arch=sm_75"));
  outcome = check(kPlain, {"--", "-arch=sm_90"});
  EXPECT_THAT(outcome, ExitsWith(3));
  EXPECT_THAT(outcome.out,
              HasSubstr("code for sm_90 does not run on this sm_75 GPU: add -arch=sm_75"));
  EXPECT_FALSE(fs::exists(path() / "image"));
  EXPECT_THAT(check(kPlain), ExitsWith(0));
}

TEST_F(OnFakeGpu, RunsWhatTheCardWouldOfAListThatEndsAboveIt) {
  const Outcome outcome = check(kMarked, {"--", "-gencode=arch=compute_80,code=sm_80",
                                          "-gencode=arch=compute_90,code=sm_90"});
  ASSERT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(read("image"), HasSubstr("built_for_80"));
  EXPECT_THAT(outcome.results().at(0).dump(), HasSubstr("Stand-in GPU"));
  EXPECT_THAT(outcome.results().at(1).dump(),
              HasSubstr("code for sm_90 does not run on this sm_86 GPU"));
}

class OnExclusiveGpu : public OnFakeGpu {
 protected:
  OnExclusiveGpu() { set("FAKE_CUDA_EXCLUSIVE", "1"); }
};

TEST_F(OnExclusiveGpu, FuzzesWithManyJobs) {
  EXPECT_THAT(check(kPlain, {"--engine", "fuzz", "--time", "0.3s", "--jobs", "4"}), ExitsWith(0));
  expect_no_refusal();
}

TEST_F(OnExclusiveGpu, TracesFaultsOfTargetsThatShareWitnesses) {
  set("FAKE_CUDA_FAULT", "7");
  write("f.cu", kPlain);
  write("g.cu", kPlain);
  const Outcome outcome = run({"check", "f.cu", "g.cu", "--engine", "edges", "--jobs", "4",
                               "--json", "--assume", "b == 3"});
  ASSERT_THAT(outcome, ExitsWith(1));
  for (const nlohmann::json& result : outcome.results())
    EXPECT_EQ(result.at("findings").at(0).at("kind"), "crash") << result;
  expect_no_refusal();
}

TEST_F(OnExclusiveGpu, GivesEachTargetOfACampaignItsTurns) {
  std::string manifest;
  for (const char* name : {"f", "g"}) {
    write(fmt::format("{}.cu", name), kPlain);
    manifest += fmt::format("[[target]]\nname = \"{0}\"\nsource = \"{0}.cu\"\n", name);
  }
  write("modcheck.toml", manifest);
  const Outcome outcome = run({"fuzz", "--time", "5s", "--jobs", "3", "--json"});
  ASSERT_THAT(outcome, ExitsWith(0));
  for (const nlohmann::json& result : outcome.results())
    EXPECT_THAT(result.dump(), HasSubstr("Stand-in GPU"));
  expect_no_refusal();
}

}  // namespace
}  // namespace modcheck
