// Runs the `console` blocks of the documentation, each page in a folder of its own. `$ cat FILE`
// writes the file. After any other command come lines that it must print, in order, and in which
// `...` stands for anything.
#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

struct Example {
  std::string command;
  std::vector<std::string> lines;
};

std::vector<Example> examples_of(const std::string& page) {
  std::vector<Example> examples;
  bool inside = false;
  for (const std::string& line : split_lines(read_file(source_path(page)))) {
    if (line.starts_with("```")) {
      inside = line == "```console";
    } else if (inside && line.starts_with("$ ")) {
      examples.push_back({line.substr(2)});
    } else if (inside) {
      examples.back().lines.push_back(line);
    }
  }
  return examples;
}

std::vector<std::string> pages() {
  std::vector<std::string> names{"README.md"};
  for (const std::filesystem::path& file : files_under(source_path("docs"))) {
    const std::string name = file.lexically_relative(MODCHECK_SOURCE_DIR);
    if (file.extension() == ".md" && !examples_of(name).empty()) names.push_back(name);
  }
  return names;
}

class Page : public testing::TestWithParam<std::string> {};

TEST_P(Page, ShowsWhatTheProgramPrints) {
  const Sandbox sandbox;
  for (const auto& [command, lines] : examples_of(GetParam())) {
    if (command.starts_with("cat ")) {
      sandbox.write(command.substr(4), join(lines, "\n") + "\n");
      continue;
    }
    const Outcome outcome = sandbox.execute({"sh", "-c", command});
    ASSERT_LE(outcome.exit_code, 1) << command << "\n" << outcome;
    size_t place = 0;
    for (const std::string& piece : split_lines(replace_all(join(lines, "\n"), "...", "\n"))) {
      place = outcome.text().find(piece, place);
      ASSERT_NE(place, std::string::npos) << command << "\nlacks: " << piece << "\n" << outcome;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Docs, Page, testing::ValuesIn(pages()), [](const auto& info) {
  return std::filesystem::path(info.param).stem().string();
});

}  // namespace

}  // namespace modcheck
