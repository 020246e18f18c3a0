#include "fuzz/request/identity.h"

#include <fmt/format.h>

#include "oracle/digest.h"

namespace modcheck {

std::string full_path(const NamedPath& path) {
  return (std::filesystem::absolute(path.text) / "").lexically_normal();
}

std::string identity(const Settings& settings, Option::Level level, const MovePath& name_of) {
  std::string text;
  for (const Option& option : all_options()) {
    if (option.get == nullptr || option.level > level) continue;
    for (const std::string& word : with_paths_moved(option, option.get(settings), name_of))
      text += fmt::format("{} {} {}\n", option.key, word.size(), word);
  }
  return digest(text);
}

std::string compiler_environment(bool with_folders) {
  std::vector<const char*> names{"CCC_OVERRIDE_OPTIONS",   "NVCC_PREPEND_FLAGS",
                                 "NVCC_APPEND_FLAGS",      "HIPCC_COMPILE_FLAGS_APPEND",
                                 "POCL_EXTRA_BUILD_FLAGS", "CLANG_NO_DEFAULT_CONFIG"};
  if (with_folders) {
    names.insert(names.end(), {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "CUDA_PATH",
                               "CUDA_HOME", "ROCM_PATH", "HIP_PATH", "NVCC_CCBIN", "PATH",
                               "COMPILER_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH", "LD_PRELOAD"});
  }
  std::string text;
  for (const char* name : names) {
    if (const char* value = std::getenv(name)) text += fmt::format("{}={}\n", name, value);
  }
  return text;
}

}  // namespace modcheck
