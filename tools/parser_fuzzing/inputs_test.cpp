// Each file under `inputs/PARSER` once broke that parser, or is a seed for it.
#include "tools/cli/sandbox_test.h"
#include "tools/parser_fuzzing/parsers.h"

namespace modcheck {

namespace {

TEST(Parsers, TakeOrRefuseEveryKeptInput) {
  const std::vector<std::filesystem::path> files =
      files_under(source_path("tools/parser_fuzzing/inputs"));
  ASSERT_FALSE(files.empty());
  for (const std::filesystem::path& file : files) {
    EXPECT_NO_THROW(exercise_parser(file.parent_path().filename().string(), read_file(file)))
        << file;
  }
}

}  // namespace

}  // namespace modcheck
