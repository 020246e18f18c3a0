// Runs every file in a `cases` folder. Its comments say what to run and what to expect:
//   RUN 1: check %s --op floordiv    the exit code, and the command; %s is the file
//   RUN 0: CUDA_PATH=none check %s   the same, with a variable in its environment
//   SHOWS: signed overflow           text that the command must print
//   OMITS: INT_MIN                   text that it must not
//   NEEDS: cuda_fp16.h               the case is skipped if the command says that this is missing

#include <CLI/CLI.hpp>
#include <regex>

#include "fuzz/check/spec.h"
#include "oracle/text.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> case_files() {
  std::vector<std::string> files;
  for (const char* top : {"oracle", "targets", "fuzz", "tools"}) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(source_path(top))) {
      if (entry.is_regular_file() && entry.path().parent_path().filename() == "cases") {
        files.push_back(entry.path().lexically_relative(MODCHECK_SOURCE_DIR));
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

class Case : public testing::TestWithParam<std::string> {};

TEST_P(Case, BehavesAsItsCommentsSay) {
  const std::regex directive(R"(\W+ (RUN (\d)|SHOWS|OMITS): (.*))");
  const fs::path file = source_path(GetParam());
  const Sandbox sandbox;
  const std::string text = read_file(file);
  std::smatch needs;
  const bool has_needs = std::regex_search(text, needs, std::regex("NEEDS: (.*)"));
  std::optional<Outcome> outcome;
  std::string command;
  for (const std::string& line : split_lines(text)) {
    std::smatch match;
    if (!std::regex_match(line, match, directive)) continue;
    if (match[2].matched) {
      command = replace_all(match[3], "%s", file.filename().string());
      std::vector<std::string> words = CLI::detail::split_up(command);
      const auto is_variable = [](const std::string& word) { return word.contains('='); };
      words.insert(std::ranges::find_if_not(words, is_variable), "modcheck");
      outcome = sandbox.execute(words, file.parent_path());
      if (has_needs && outcome->exit_code == 2 && outcome->err.contains("'" + needs.str(1) + "'"))
        GTEST_SKIP() << needs[1] << " is not installed";
      EXPECT_THAT(*outcome, ExitsWith(std::stoi(match[2]))) << command;
    } else {
      const std::string shown = outcome.value().text();
      EXPECT_EQ(shown.contains(match.str(3)), match[1] == "SHOWS") << command << "\n"
                                                                   << line << "\n"
                                                                   << shown;
    }
  }
  EXPECT_TRUE(outcome) << "the file has no RUN line";
}

INSTANTIATE_TEST_SUITE_P(Files, Case, testing::ValuesIn(case_files()), [](const auto& info) {
  return std::regex_replace(info.param, std::regex("\\W"), "_");
});

}  // namespace

}  // namespace modcheck
