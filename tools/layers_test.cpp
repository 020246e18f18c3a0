// The rules of docs/architecture.md for what may include what.
#include <regex>

#include "tools/cli/sandbox_test.h"

namespace modcheck {

namespace {

constexpr std::array kLayers{"oracle/", "targets/", "fuzz/", "tools/"};

/// Each as the including file and the included one.
std::vector<std::pair<std::string, std::string>> includes() {
  const std::regex directive(R"(#(?:include|embed) ["<](.*)[">])");
  std::vector<std::pair<std::string, std::string>> all;
  for (const char* layer : kLayers) {
    for (const std::filesystem::path& file : files_under(source_path(layer))) {
      const std::string name = file.lexically_relative(MODCHECK_SOURCE_DIR);
      const bool is_code = file.extension() == ".cpp" || file.extension() == ".h";
      for (const std::string& line :
           split_lines(is_code && !name.contains("/cases/") ? read_file(file) : "")) {
        if (std::smatch match; std::regex_match(line, match, directive))
          all.emplace_back(name, match[1]);
      }
    }
  }
  return all;
}

TEST(Layers, IncludeOnlyThoseBelowThem) {
  const auto rank = [](const std::string& path) {
    return std::ranges::find_if(kLayers,
                                [&](const char* layer) { return path.starts_with(layer); }) -
           kLayers.begin();
  };
  ASSERT_GT(includes().size(), 500);
  for (const auto& [file, included] : includes()) {
    EXPECT_TRUE(rank(included) == std::ssize(kLayers) || rank(included) <= rank(file))
        << file << " includes " << included;
  }
}

TEST(Layers, KeepEachLargeLibraryInOneFolder) {
  const std::map<std::string, std::string> homes{{"z3", "oracle/prover/"},
                                                 {"llvm/", "targets/llvm/"},
                                                 {"clang/", "targets/clang/plugin/"},
                                                 {"vulkan/", "targets/spirv/"},
                                                 {"spirv", "targets/spirv/"},
                                                 {"CL/", "targets/gpu/"}};
  for (const auto& [file, included] : includes()) {
    // Clang's own interface is made of LLVM's strings and containers.
    const bool is_support =
        included.starts_with("llvm/ADT/") || included.starts_with("llvm/Support/");
    if (is_support && file.starts_with("targets/clang/")) continue;
    for (const auto& [library, home] : homes)
      EXPECT_TRUE(!included.starts_with(library) || file.starts_with(home))
          << file << " includes " << included;
  }
}

}  // namespace

}  // namespace modcheck
