// The table of options, and the files that are written from it.
#include <CLI/CLI.hpp>

#include "fuzz/corpus/reproducer.h"
#include "fuzz/request/identity.h"
#include "fuzz/request/request_file.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class FirstRelease : public testing::Test, public Sandbox {
 protected:
  FirstRelease() {
    fs::copy(source_path("tools/cli/cases/format-1"), path(), fs::copy_options::recursive);
  }
};

TEST_F(FirstRelease, StillGivesTheSameExitCodes) {
  int commands = 0;
  for (const std::string& line : split_lines(read("commands.txt"))) {
    if (line.starts_with('#')) continue;
    EXPECT_THAT(execute(CLI::detail::split_up(line.substr(2))), ExitsWith(line[0] - '0')) << line;
    ++commands;
  }
  EXPECT_EQ(commands, 15);
}

TEST_F(FirstRelease, KeepsItsReproducersAttachedAndTheirNames) {
  for (const nlohmann::json& result : modcheck({"gate", "--json"}).results())
    EXPECT_FALSE(result.contains("reproducer")) << result;
  const std::vector<fs::path> files = find_reproducers(path() / "corpus");
  ASSERT_EQ(files.size(), 6);
  for (const fs::path& file : files)
    EXPECT_EQ(save_reproducer(read_reproducer(file), path() / "corpus"), file);
}

TEST(Options, AreListedInTheirPage) {
  const fs::path fresh = beside_executable("../options.md");
  write_file(fresh, options_page());
  EXPECT_EQ(read_file(source_path("docs/options.md")), options_page()) << "copy " << fresh;
}

Settings settings_in(const Sandbox& sandbox, const std::string& text) {
  const fs::path file = sandbox.path() / "target.toml";
  write_file(file, text);
  const toml::table table = parse_toml(file);
  return read_settings({table, file, keys_of(Place::TargetTable)}, Place::TargetTable);
}

TEST(Options, SurviveAFileAndEachChangeTheIdentity) {
  const Sandbox sandbox;
  std::string text = "source = 'a.h'\n";
  std::set<std::string> identities;
  for (const char* line : {"",
                           "name = 'n'",
                           "fn = 'f'",
                           "lang = 'cuda'",
                           "op = 'ceildiv'",
                           "type = 'i8,u8'",
                           "assume = 'b > 0'",
                           "allow = 'zero-sign'",
                           "divisor = 7",
                           "env = 'vulkan+maintenance8'",
                           "exceptional = 'numpy'",
                           "device = 'cpu'",
                           "compiler = 'bin/cc'",
                           "python = 'py'",
                           "bind = 'a=1'",
                           "constant = 'n=2'",
                           "size = 'n * 2'",
                           "flags = ['-Iinc', '-DN=1/2']",
                           "engine = 'prove'",
                           "require = 'complete'",
                           "time = '2m'",
                           "seed = 3"}) {
    text += std::string(line) + "\n";
    const Settings settings = settings_in(sandbox, text);
    const std::string own = identity(settings, Option::Level::Run);
    EXPECT_TRUE(identities.insert(own).second) << line;
    const std::string written = write_settings(settings, Place::TargetTable, sandbox.path());
    EXPECT_EQ(identity(settings_in(sandbox, written), Option::Level::Run), own) << written;
  }
  // The one key that is left is `known`, and `cxx` takes the place of `source`.
  EXPECT_EQ(identities.size(), keys_of(Place::TargetTable).size() - 2);
}

TEST(Options, ResolveEverySpellingOfAPathAgainstTheirFile) {
  const Sandbox sandbox;
  sandbox.write("h.h", "");
  const std::string folder = fs::canonical(sandbox.path()).string() + "/";
  // A `%` marks where the folder belongs.
  for (const std::string flags : {"-I%i",
                                  "-I %i",
                                  "--include-directory=%i",
                                  "--include-directory %i",
                                  "-isystem%i",
                                  "-isystem=%i",
                                  "-isystem-after %i",
                                  "--include-path %i",
                                  "--config=%d/c.cfg",
                                  "--config c.cfg",
                                  "@%f.rsp",
                                  "--sysroot=%s",
                                  "-include %h.h",
                                  "--include=%h.h",
                                  "-include cmath",
                                  "-include-pch %p.pch",
                                  "-Xclang -include -Xclang %h.h",
                                  "-Wp,-I%i,-DX",
                                  "-Wl,-rpath,%l",
                                  "-L%l %libx.so.1",
                                  "-Wl,-rpath,$ORIGIN",
                                  "-DN=1/2 -O2"}) {
    const Words typed = CLI::detail::split_up(replace_all(flags, "%", ""));
    const Settings settings = settings_in(sandbox, "source = 'a.c'\n" + toml_line("flags", typed));
    EXPECT_EQ(join(settings.request.source.flags, " "), replace_all(flags, "%", folder));
  }
}

TEST(Options, ThatWouldBeIgnoredAreErrors) {
  const Sandbox sandbox;
  sandbox.write("mod.c", "unsigned f(unsigned a, unsigned b) { return a % b; }\n");
  sandbox.write("modcheck.toml", "[[target]]\nname = 'mod'\nsource = 'mod.c'\n");
  sandbox.write("empty.repro", "");
  for (const Words& words : {Words{"fuzz", "--compiler", "gcc"},
                             {"fuzz", "mod", "--", "-DN"},
                             {"gate", "--", "-DN"},
                             {"repro", "empty.repro", "--device", "gpu"}}) {
    const Outcome outcome = sandbox.modcheck(words);
    EXPECT_THAT(outcome, ExitsWith(2));
    EXPECT_THAT(outcome.err, testing::ContainsRegex("no effect|takes no flags"));
  }
  sandbox.write("modcheck.toml", "[[target]]\nsource = 'mod.c'\nflags = '-DA -DB'\n");
  EXPECT_THAT(sandbox.modcheck({"gate"}).err, HasSubstr("modcheck.toml:3: give each flag"));
  EXPECT_THAT(sandbox.modcheck({"check", "mod.c", "--lang", "glsl"}).err, HasSubstr("of a header"));
}

}  // namespace
}  // namespace modcheck
