// The daily uses, from init to a fix.
#include <fmt/format.h>

#include <random>
#include <thread>

#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

constexpr auto kRight = R"(int floor_mod(int a, int b) {
  if (b == -1) return 0;
  int r = a % b;
  return r != 0 && (r ^ b) < 0 ? r + b : r;
}
)";
constexpr auto kManifest = "[[target]]\nname = \"mod\"\nsource = \"mod.cpp\"\n";

std::string without_guard() { return replace_all(kRight, "b == -1", "b == 1"); }

class Project : public testing::Test, public Sandbox {
 protected:
  void write_project(const std::string& source, const std::string& more = "") const {
    write("mod.cpp", source);
    write("modcheck.toml", kManifest + more);
  }

  size_t reproducers(const std::string& folder = "corpus") const {
    return std::ranges::count(files_under(path() / folder), ".repro", &fs::path::extension);
  }

  Outcome gate() const { return modcheck({"gate"}); }

  void commit() const {
    ASSERT_THAT(execute({"git", "add", "."}, "first"), ExitsWith(0));
    ASSERT_THAT(
        execute({"git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-m", "t"},
                "first"),
        ExitsWith(0));
  }
};

TEST_F(Project, GoesFromInitToAFix) {
  write("first/src/math.cpp", kRight);
  ASSERT_THAT(execute({"git", "init"}, "first"), ExitsWith(0));
  ASSERT_THAT(modcheck({"init", "--ci", "github"}, "first"), ExitsWith(0));
  EXPECT_TRUE(fs::exists(path() / "first/.github/workflows/modcheck.yml"));
  EXPECT_THAT(modcheck({"init"}, "first"), ExitsWith(2));
  EXPECT_THAT(modcheck({"gate"}, "first"), ExitsWith(0));

  write("first/src/math.cpp", without_guard());
  const Outcome planted = modcheck({"gate"}, "first");
  EXPECT_THAT(planted, ExitsWith(1));
  EXPECT_THAT(planted.out, HasSubstr("src/math.cpp:3:13"));
  for (int night = 0; night < 2; ++night) {
    EXPECT_THAT(modcheck({"fuzz", "--time", "1s"}, "first/src"), ExitsWith(1));
    EXPECT_EQ(reproducers("first/corpus"), 1);
  }
  commit();

  ASSERT_THAT(execute({"git", "clone", "first", "second"}), ExitsWith(0));
  fs::remove_all(path() / "first");
  EXPECT_THAT(modcheck({"repro", "corpus"}, "second"), ExitsWith(1));
  write("second/src/math.cpp", kRight);
  EXPECT_THAT(modcheck({"repro", "corpus"}, "second"), ExitsWith(0));
  EXPECT_THAT(modcheck({"gate"}, "second"), ExitsWith(0));
}

TEST_F(Project, PassesItsOwnGate) {
  const Outcome outcome = modcheck({"gate"}, source_path("."));
  EXPECT_THAT(outcome, ExitsWith(0));
  EXPECT_THAT(outcome.out, HasSubstr("0 new"));
}

TEST_F(Project, TellsNewKnownAndFixedFindingsApart) {
  const std::string known =
      "[[target.known]]\nkind = \"undefined\"\nwhere = \"a == INT_MIN\"\nreason = \"later\"\n";
  write_project(without_guard(), known);
  EXPECT_THAT(gate().out, HasSubstr("0 new, 1 known, 0 fixed"));
  EXPECT_THAT(modcheck({"fuzz", "--time", "500ms"}), ExitsWith(0));
  // Another kind in the same region, and the same kind in another.
  for (const char* fault : {"if (a == -2147483647 - 1 && b == 77777) return 1;",
                            "if (a == 12345 && b == 54321) a /= 0;"}) {
    write_project(replace_all(without_guard(), "int r =", std::string(fault) + " int r ="), known);
    EXPECT_THAT(gate().out, HasSubstr("1 new, 1 known, 0 fixed")) << fault;
  }
  write_project(kRight, known);
  EXPECT_THAT(gate().out, HasSubstr("0 new, 0 known, 1 fixed"));
}

TEST_F(Project, FailsWhenARequiredProofIsLost) {
  write_project(replace_all(kRight, "int r =", "static volatile int zero; a += zero; int r ="),
                "require = \"complete\"\n");
  EXPECT_THAT(gate(), ExitsWith(3));
}

TEST_F(Project, CachesUntilAnInputChanges) {
  write("second dir/guard.h", "#define GUARD -1\n");
  write_project("#include <guard.h>\n" + replace_all(kRight, "-1", "GUARD"),
                "flags = [\"-Ifirst\", \"-Isecond dir\"]\n");
  EXPECT_THAT(gate().out, Not(HasSubstr("cached")));
  EXPECT_THAT(gate().out, HasSubstr("(cached)"));
  write("first/guard.h", "#define GUARD 1\n");
  EXPECT_THAT(gate(), ExitsWith(1));
  EXPECT_THAT(gate(), ExitsWith(1));
  fs::remove(path() / "first/guard.h");
  EXPECT_THAT(gate(), ExitsWith(0));
  write("second dir/guard.h", "#define GUARD 1\n");
  EXPECT_THAT(gate(), ExitsWith(1));
}

TEST_F(Project, CachesAShaderUntilItsHeaderChanges) {
  write("step.glsl", "#define STEP 0u\n");
  write("mod.glsl", "#include \"step.glsl\"\nuint f(uint a, uint b) { return a % b + STEP; }\n");
  write("modcheck.toml", "[[target]]\nsource = \"mod.glsl\"\n");
  EXPECT_THAT(gate(), ExitsWith(0));
  EXPECT_THAT(gate().out, HasSubstr("(cached)"));
  write("step.glsl", "#define STEP 1u\n");
  EXPECT_THAT(gate(), ExitsWith(1));
}

TEST_F(Project, AuditsAFolderOfShaders) {
  const auto copy = [&](const std::string& name) {
    write("shaders/" + name, read_file(source_path("fuzz/audit/cases/" + name)));
  };
  copy("unchecked_width.comp");
  copy("counting_loop.comp");
  write("modcheck.toml", "[[shader]]\nsource = 'shaders'\nassume = 'width > 0'\n");
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("2 proved"));
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("(cached)"));
  copy("window_loop.comp");
  EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("2 proved, 1 refuted"));
}

TEST_F(Project, NamesWhatIsWrongWithAManifest) {
  for (const auto& [more, message] :
       {std::pair{"asume = \"b > 0\"\n",
                  "modcheck.toml:4: unknown key 'asume': did you mean 'assume'?"},
        {"type = \"i33\"\n", "modcheck.toml:4: unknown type"},
        {kManifest, "another target is named 'mod'"},
        {"op = \n", "modcheck.toml:4:"}}) {
    write_project(kRight, more);
    const Outcome outcome = gate();
    EXPECT_THAT(outcome, ExitsWith(2));
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST_F(Project, ReadsFilesAsWindowsSavesThem) {
  const auto saved = [](const std::string& text) {
    return "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n");
  };
  write("größe 1/mod.cpp", saved(kRight));
  write("größe 1/a.rule", saved("\nx // 1 == x # fine\n"));
  write("größe 1/modcheck.toml",
        saved(kManifest + std::string("type = \"Int32\"\n[[rule]]\nsource = \"a.rule\"\n")));
  EXPECT_THAT(modcheck({"gate", "--manifest", "größe 1/modcheck.toml"}).out, HasSubstr("2 proved"));
}

TEST_F(Project, KeepsADamagedCorpusFileAndFails) {
  write_project(kRight);
  for (const char* file : {"corpus/old.repro", "corpus/seeds/mod/floormod-i32.seeds"}) {
    write(file, "<<<<<<< HEAD\n");
    for (const Outcome& outcome : {gate(), modcheck({"fuzz", "--time", "200ms"})}) {
      EXPECT_THAT(outcome, ExitsWith(2));
      EXPECT_THAT(outcome.err, HasSubstr(file));
    }
    EXPECT_TRUE(fs::remove(path() / file));
  }
}

TEST_F(Project, ResumesFromItsSeedsAndPrunesThem) {
  write_project(kRight);
  ASSERT_THAT(modcheck({"fuzz", "--time", "1s"}), ExitsWith(0));
  const std::string file = "corpus/seeds/mod/floormod-i32.seeds";
  const std::vector<std::string> first = split_lines(read(file));
  ASSERT_GT(first.size(), 20);
  // These differ from one input only in their recipes' seeds, so they add no coverage.
  std::string copies;
  for (int i = 0; i < 3000; ++i)
    copies += fmt::format("{}{:04x}{}\n", first[1].substr(0, 16), i, first[1].substr(20));
  write(file, read(file) + copies);
  ASSERT_THAT(modcheck({"fuzz", "--time", "4s", "--jobs", "1"}), ExitsWith(0));
  const std::vector<std::string> second = split_lines(read(file));
  EXPECT_LT(second.size(), first.size() + 1500);
  EXPECT_GT(
      std::ranges::count_if(
          first, [&](const std::string& line) { return std::ranges::contains(second, line); }),
      10);
}

TEST_F(Project, LosesNothingWhenAWriteFails) {
  write_project(without_guard());
  ASSERT_THAT(modcheck({"fuzz", "--time", "500ms"}), ExitsWith(1));
  const Outcome outcome = modcheck({"gate", "--html", "/dev/full"});
  EXPECT_THAT(outcome, ExitsWith(2));
  EXPECT_THAT(outcome.text(),
              testing::AllOf(HasSubstr("No space left"), HasSubstr("INT_MIN % -1")));
  EXPECT_THAT(modcheck({"repro", "corpus"}), ExitsWith(1));
}

TEST_F(Project, SurvivesCampaignsThatShareAFolderAndAreKilled) {
  write_project("int f(int a, int b) { return (a % b + b) % b; }\n");
  std::mt19937 random(1);
  size_t saved = 0;
  for (int round = 0; round < 6; ++round) {
    {
      const Child first(command({"modcheck", "fuzz", "--time", "4s"}), {});
      const Child second(command({"modcheck", "fuzz", "--time", "4s"}), {});
      std::this_thread::sleep_for(std::chrono::milliseconds(random() % 1500));
    }
    EXPECT_GE(reproducers(), saved);
    saved = reproducers();
  }
  EXPECT_THAT(modcheck({"fuzz", "--time", "300ms"}), ExitsWith(1));
  EXPECT_EQ(reproducers(), 2);
  EXPECT_THAT(modcheck({"repro", "corpus"}).out, HasSubstr("2 still failing"));
}

TEST_F(Project, MergesShardsOnlyWhenAllAreThere) {
  const auto sweep = [&](const char* expression, std::vector<std::string> words) {
    words.insert(words.begin(), {"check", "--cxx", expression, "--type", "u16", "--divisor", "7",
                                 "--engine", "sweep", "--json"});
    return modcheck(words).result();
  };
  for (const std::string i : {"1", "2", "3"})
    EXPECT_EQ(sweep("a % b", {"--shard", i + "/3", "--save", i})["verdict"], "tested");
  const nlohmann::json merged =
      modcheck({"merge", "1", "2", "3", "1", "--into", "all", "--json"}).result();
  EXPECT_EQ(merged["verdict"], "exhausted");
  EXPECT_EQ(merged["pairs"], sweep("a % b", {})["pairs"]);
  const Outcome partial = modcheck({"merge", "1", "3", "all", "--into", "all"});
  EXPECT_THAT(partial, ExitsWith(3));
  EXPECT_THAT(partial.out, HasSubstr("missing: 2/3"));
  sweep("a % b", {"--shard", "2/3", "--save", "other", "--exceptional", "no-crash"});
  EXPECT_THAT(modcheck({"merge", "1", "other", "3", "--into", "all"}).out,
              HasSubstr("different code or contracts"));
}

TEST_F(Project, MergesShardsFindings) {
  write_project(without_guard());
  for (const std::string i : {"0", "1"}) {
    EXPECT_THAT(
        modcheck({"fuzz", "--time", "500ms", "--shard", i + "/2", "--corpus", "shards/" + i}),
        ExitsWith(1));
  }
  EXPECT_THAT(modcheck({"merge", "shards/0", "shards/1", "--into", "corpus"}), ExitsWith(1));
  EXPECT_EQ(reproducers(), 1);
  EXPECT_THAT(modcheck({"repro", "corpus"}), ExitsWith(1));
}

TEST_F(Project, KeepsANameAsTextInEveryReport) {
  write("mod.cpp", without_guard());
  write("modcheck.toml", "[[target]]\nname = '<script>&\"%0A::x'\nsource = \"mod.cpp\"\n");
  const Outcome outcome =
      execute({"env", "GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY=r.md", "modcheck", "gate",
               "--html", "r.html", "--junit", "r.xml", "--sarif", "r.sarif"});
  EXPECT_THAT(outcome.out, testing::StartsWith("::stop-commands::"));
  EXPECT_THAT(outcome.out,
              HasSubstr("\n::error file=mod.cpp,line=3,col=13,title=<script>&\"%250A%3A%3Ax  "
                        "floormod i32::undefined"));
  for (const char* file : {"r.html", "r.xml"}) {
    EXPECT_THAT(read(file), testing::AllOf(HasSubstr("&lt;script&gt;&amp;&quot;%0A::x"),
                                           Not(HasSubstr("<script"))));
  }
  EXPECT_THAT(read("r.html"), HasSubstr("<rect class=\"undefined\""));
  EXPECT_THAT(read("r.md"), HasSubstr(R"(\<script\>\&\"\%0A\:\:x)"));
  const nlohmann::json alert = nlohmann::json::parse(read("r.sarif"))["runs"][0]["results"][0];
  EXPECT_THAT(alert["message"]["text"].get<std::string>(),
              testing::StartsWith("<script>&\"%0A::x"));
  EXPECT_EQ(alert["locations"][0]["physicalLocation"]["region"]["startLine"], 3);
}

TEST_F(Project, BuildsClusterFuzzLiteBinaries) {
  const std::string script = source_path("tools/templates/clusterfuzzlite/build.sh");
  ASSERT_THAT(
      execute({"env", "MODCHECK=modcheck", "OUT=" + path().string(), script}, source_path(".")),
      ExitsWith(0));
  EXPECT_THAT(execute({"./fuzz_floormod_f64", "-runs=100"}), ExitsWith(0));
  EXPECT_THAT(execute({"ldd", "fuzz_floormod_f64"}).out, HasSubstr(path().string() + "/"));
}

}  // namespace

}  // namespace modcheck
