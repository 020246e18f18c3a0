#include "targets/run/cuda/toolkits.h"

#include <algorithm>

#include "targets/process/child.h"
#include "targets/run/cuda/card.h"

namespace modcheck {

namespace fs = std::filesystem;

std::vector<fs::path> toolkit_roots() {
  std::vector<fs::path> roots;
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME"}) {
    if (const char* root = std::getenv(variable); root != nullptr && *root != '\0')
      roots.emplace_back(root);
  }
  if (!roots.empty()) return roots;
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator("/usr/local", ignored)) {
    if (entry.path().filename().string().starts_with("cuda-")) roots.push_back(entry);
  }
  std::ranges::sort(roots, std::greater());
  roots.insert(roots.begin(), {"/usr/local/cuda", "/usr/lib/cuda"});
  return roots;
}

std::vector<ToolkitProgram> toolkit_programs(const std::string& name) {
  std::vector<fs::path> places{name};
  for (const fs::path& root : toolkit_roots()) places.push_back(root / "bin" / name);
  std::vector<ToolkitProgram> programs;
  for (const fs::path& place : places) {
    const std::optional<fs::path> path = find_program(place);
    if (!path || std::ranges::contains(programs, *path, &ToolkitProgram::path)) continue;
    constexpr std::string_view kLead = "release ";
    const std::string banner = run_tool({*path, "--version"}).output;
    const size_t lead = banner.find(kLead);
    const int version =
        lead == std::string::npos ? 0 : version_number(banner.substr(lead + kLead.size()));
    if (version != 0 && !std::ranges::contains(programs, version, &ToolkitProgram::version))
      programs.push_back({*path, version});
  }
  return programs;
}

}  // namespace modcheck
