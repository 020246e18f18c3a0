#include "targets/catalog/catalog.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr auto kAddsBack = "int f(int a, int b) { return ((a % b) + b) % b; }\n";

TEST(Check, PrintsTheDocumentedJson) {
  const Sandbox sandbox;
  sandbox.write("mod.cpp", kAddsBack);
  const Outcome outcome = sandbox.modcheck({"check", "mod.cpp", "--json"});
  ASSERT_THAT(outcome, ExitsWith(1));
  const nlohmann::json result = outcome.result();
  EXPECT_EQ(result["target"], "mod.cpp:f");
  EXPECT_EQ(result["verdict"], "refuted");
  ASSERT_EQ(result["findings"].size(), 2);
  const nlohmann::json overflow = result["findings"][0];
  EXPECT_EQ(overflow["inputs"], nlohmann::json({{"a", "1"}, {"b", "2147483647"}}));
  EXPECT_EQ(overflow["expected"], "1");
  EXPECT_EQ(overflow["location"], "mod.cpp:1:39");
  EXPECT_EQ(std::distance(fs::directory_iterator(sandbox.path()), {}), 1) << "it wrote a file";
}

TEST(Check, ShowsEachWitnessOnEveryTarget) {
  const Sandbox sandbox;
  sandbox.write("mod.cpp", kAddsBack);
  const std::string correct = source_path("targets/catalog/correct/floormod");
  const Outcome outcome =
      sandbox.modcheck({"check", "mod.cpp", correct + ".cu", correct + ".glsl", "--json"});
  ASSERT_THAT(outcome, ExitsWith(1));
  const nlohmann::json answers = outcome.result()["findings"][0]["side_by_side"];
  EXPECT_EQ(answers["mod.cpp:f"], "-1 (undefined)");
  EXPECT_EQ(answers[correct + ".glsl:floormod"], "1");
}

TEST(Check, WritesQueriesThatAnotherSolverConfirms) {
  const Sandbox sandbox;
  ASSERT_THAT(sandbox.modcheck(
                  {"check", source_path("targets/catalog/correct/floormod.cu"), "--emit-smt", "q"}),
              ExitsWith(0));
  int proofs = 0;
  for (const fs::directory_entry& query : fs::directory_iterator(sandbox.path() / "q")) {
    if (read_file(query).find(":status unsat") == std::string::npos) continue;
    EXPECT_EQ(sandbox.execute({"cvc5", query.path()}).out, "unsat\n") << query;
    ++proofs;
  }
  EXPECT_GE(proofs, 2);
}

TEST(Check, TellsAFaultyMlirExpansionFromASoundOne) {
  const Sandbox sandbox;
  for (const char* tool : {"mlir-opt-19", "mlir-opt-22"}) {
    if (sandbox.execute({tool, "--version"}).exit_code != 0)
      GTEST_SKIP() << tool << " is not installed";
  }
  for (const char* type : {"i8", "i32", "i64"}) {
    sandbox.write("ceil.mlir", replace_all("func.func @f(%a: T, %b: T) -> T {\n  %q = "
                                           "arith.ceildivsi %a, %b : T\n  return %q : T\n}\n",
                                           "T", type));
    for (const auto& [tool, verdict] :
         {std::pair{"mlir-opt-19", "REFUTED"}, {"mlir-opt-22", "PROVED"}}) {
      ASSERT_THAT(sandbox.execute({tool, "--arith-expand", "ceil.mlir", "-o", "expanded.mlir"}),
                  ExitsWith(0));
      EXPECT_THAT(sandbox.modcheck({"check", "expanded.mlir", "--op", "ceildiv"}).out,
                  HasSubstr(verdict))
          << tool << " " << type;
    }
  }
}

TEST(Check, ProvesLlvmsOwnHelpers) {
  const std::string include = fs::path(MODCHECK_LLVM_BIN).parent_path() / "include";
  for (const auto& [function, op] :
       {std::pair{"llvm::divideFloorSigned", "floordiv"}, {"llvm::divideCeilSigned", "ceildiv"}}) {
    EXPECT_THAT(Sandbox()
                    .modcheck({"check", include + "/llvm/Support/MathExtras.h", "--fn", function,
                               "--op", op, "--type", "i32,i64", "--", "-I" + include})
                    .out,
                HasSubstr("2 proved"));
  }
}

TEST(Check, NamesWhatIsWrongWithASpirvModule) {
  const Sandbox sandbox;
  ASSERT_THAT(
      sandbox.execute({"glslangValidator", "-V", source_path("targets/catalog/correct/kernel.comp"),
                       "-o", "whole.spv"}),
      ExitsWith(0));
  const std::string whole = read_file(sandbox.path() / "whole.spv");
  for (const size_t size : {size_t{0}, size_t{10}, whole.size() - 4, whole.size() / 8 * 4}) {
    sandbox.write("cut.spv", whole.substr(0, size));
    for (const char* command : {"check", "audit"}) {
      const Outcome outcome = sandbox.modcheck({command, "cut.spv"});
      EXPECT_THAT(outcome, ExitsWith(2));
      EXPECT_THAT(outcome.err, HasSubstr("cut.spv is not valid SPIR-V"));
    }
  }
}

TEST(Completions, OfferCommandsAndTheirOptions) {
  const Outcome outcome = Sandbox().execute({"bash", "-c", R"(source <(modcheck completions bash)
    for line in 'au' 'gate --no-'; do
      COMP_WORDS=(modcheck $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _modcheck; echo "${COMPREPLY[@]}"
    done)"});
  EXPECT_EQ(outcome.out, "audit\n--no-cache\n");
}

TEST(SlimBuild, RunsTheGpuCatalogWithoutLlvmOrZ3) {
  const Sandbox sandbox;
  ASSERT_THAT(sandbox.execute({"tar", "xf", beside_executable("../modcheck-slim.tar.gz")}),
              ExitsWith(0));
  uintmax_t size = 0;
  for (const fs::path& file : files_under(sandbox.path()))
    size += fs::is_symlink(file) ? 0 : fs::file_size(file);
  EXPECT_LT(size, 30'000'000);
  EXPECT_THAT(sandbox.execute({"ldd", "modcheck-slim/bin/modcheck"}).out,
              Not(testing::ContainsRegex("LLVM|z3")));
  const Outcome outcome =
      sandbox.execute({"GPU_CHECK_TIME=100ms", "modcheck-slim/bin/gpu-check", "--any"});
  EXPECT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(outcome.out,
              testing::ContainsRegex("vulkan:0 +floormod_i32.comp --op truncmod +refuted"));
  sandbox.write("mod.cl", "int f(int a, int b) { return a % b; }");
  const Outcome refused = sandbox.execute({"modcheck-slim/bin/modcheck", "check", "mod.cl"});
  EXPECT_THAT(refused, ExitsWith(2));
  EXPECT_THAT(refused.err, HasSubstr("`modcheck pack`"));
}

TEST(Pack, CarriesHeadersAndUndefinedBehaviour) {
  const Sandbox sandbox;
  sandbox.write("source/include/sum.h", "#define SUM(x, y) ((x) + (y))\n");
  sandbox.write("source/mod.cl",
                "#include <sum.h>\nint f(int a, int b) { return SUM(a % b, b) % b; }");
  ASSERT_THAT(
      sandbox.modcheck({"pack", "source/mod.cl", "--out", "mod.pack", "--", "-Isource/include"}),
      ExitsWith(0));
  fs::remove_all(sandbox.path() / "source");
  const std::string slim = beside_executable("modcheck-slim");
  const Outcome outcome = sandbox.execute({slim, "check", "mod.pack", "--device", "opencl"});
  EXPECT_THAT(outcome, ExitsWith(1));
  EXPECT_THAT(outcome.out, HasSubstr("signed overflow"));
  EXPECT_THAT(sandbox.execute({slim, "check", "mod.pack", "--divisor", "7"}).err,
              HasSubstr("another --divisor"));
  sandbox.write("cut.pack", read_file(sandbox.path() / "mod.pack").substr(0, 1000));
  EXPECT_THAT(sandbox.modcheck({"check", "cut.pack"}).err, HasSubstr("is damaged"));
}

TEST(Pack, NeverProvesAKernelByItsElement) {
  const Sandbox sandbox;
  ASSERT_THAT(sandbox.modcheck({"pack", source_path("targets/catalog/correct/kernel.comp"), "--out",
                                "kernel.pack"}),
              ExitsWith(0));
  EXPECT_THAT(sandbox.modcheck({"check", "kernel.pack", "--time", "100ms"}).out,
              HasSubstr("TESTED"));
}

TEST(Repro, FailsUntilTheFaultIsFixed) {
  const Sandbox sandbox;
  sandbox.write("old/mod.cpp", kAddsBack);
  ASSERT_THAT(sandbox.modcheck({"check", "mod.cpp", "--save", "corpus"}, "old"), ExitsWith(1));
  fs::rename(sandbox.path() / "old", sandbox.path() / "new");
  const Outcome failing = sandbox.modcheck({"repro", "new/corpus"});
  EXPECT_THAT(failing, ExitsWith(1));
  EXPECT_THAT(failing.out, HasSubstr("t1 = srem a, b"));
  sandbox.write("new/mod.cpp", replace_all(emit(Operation::FloorMod, Type::I32, Language::Cxx),
                                           "floormod_i32", "f"));
  const Outcome fixed = sandbox.modcheck({"repro", "new/corpus"});
  EXPECT_THAT(fixed, ExitsWith(0));
  EXPECT_THAT(fixed.out, HasSubstr("2 fixed"));
}

TEST(Repro, NamesADamagedFile) {
  const Sandbox sandbox;
  sandbox.write("mod.cpp", kAddsBack);
  const std::string saved = sandbox.modcheck({"check", "mod.cpp", "--save", ".", "--json"})
                                .result()["findings"][0]["saved"];
  const std::string whole = sandbox.read(saved);
  for (const size_t size : {size_t{0}, whole.size() / 2, whole.size() - 4}) {
    sandbox.write(saved, whole.substr(0, size));
    const Outcome outcome = sandbox.modcheck({"repro", "."});
    EXPECT_THAT(outcome, ExitsWith(2));
    EXPECT_THAT(outcome.err, HasSubstr(fs::path(saved).filename().string()));
  }
}

TEST(Repro, ReplaysTheCorpusOfUpstreamFaults) {
  const Outcome outcome = Sandbox().modcheck({"repro", source_path("corpus"), "--json"});
  ASSERT_GE(outcome.results().size(), 8);
  for (const nlohmann::json& result : outcome.results())
    EXPECT_EQ(result["verdict"], "refuted") << result;
}

TEST(Harness, WritesALibFuzzerBinaryWhoseCrashesReplay) {
  const Sandbox sandbox;
  sandbox.write("mod.cpp", kAddsBack);
  ASSERT_THAT(sandbox.modcheck({"harness", "mod.cpp", "--out", "out/fuzz"}), ExitsWith(0));
  EXPECT_THAT(
      sandbox.execute({"out/fuzz", "-seed=1", "-runs=100000", "-exact_artifact_path=crash-1"}),
      ExitsWith(77));
  EXPECT_THAT(sandbox.modcheck({"repro", "crash-1", "--target", "mod.cpp"}), ExitsWith(1));
  sandbox.write("crash-2", replace_all(sandbox.read("crash-1"), "MCF\1", "MCF\2"));
  EXPECT_THAT(sandbox.modcheck({"repro", "crash-2", "--target", "mod.cpp"}), ExitsWith(2));
}

TEST(Harness, FeedsTheCatalogsBackendsTogether) {
  EXPECT_THAT(Sandbox().execute({"fuzz_catalog", "-seed=1", "-runs=200"}), ExitsWith(0));
}

}  // namespace

}  // namespace modcheck
