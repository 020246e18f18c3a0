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

TEST(Layers, NameNoBackendOutsideTargets) {
  const std::regex named(R"re((backend|wanted)[^;]*"(cpu|cuda|opencl|python|vulkan)")re");
  for (const char* layer : {"oracle/", "fuzz/", "tools/"}) {
    for (const std::filesystem::path& file : files_under(source_path(layer))) {
      if (file.extension() != ".cpp" || file.stem().string().ends_with("_test")) continue;
      for (const std::string& line : split_lines(read_file(file)))
        EXPECT_FALSE(std::regex_search(line, named)) << file << ": " << line;
    }
  }
}

TEST(Layers, KeepEachLargeLibraryInItsFolders) {
  const std::map<std::string, std::vector<std::string>> homes{
      {"z3", {"oracle/prover/"}},
      {"llvm/", {"targets/routine/", "targets/front/"}},
      {"clang/", {"targets/front/clang/plugin/"}},
      {"vulkan/", {"targets/run/vulkan/"}},
      {"spirv", {"targets/front/spirv/", "targets/run/vulkan/"}},
      {"CL/", {"targets/run/opencl/"}}};
  for (const auto& [file, included] : includes()) {
    for (const auto& [library, folders] : homes) {
      const auto is_home = [&](const std::string& folder) { return file.starts_with(folder); };
      EXPECT_TRUE(!included.starts_with(library) || std::ranges::any_of(folders, is_home))
          << file << " includes " << included;
    }
  }
}

}  // namespace

}  // namespace modcheck
