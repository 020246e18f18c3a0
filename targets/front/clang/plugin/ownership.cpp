#include "targets/front/clang/plugin/ownership.h"

#include <llvm/ADT/STLExtras.h>

#include <array>

namespace modcheck::plugin {

bool Ownership::is_platform_header(llvm::StringRef name, llvm::StringRef path,
                                   bool in_system_folder) const {
  static constexpr std::array kLibcHeaders{
      "alloca", "assert",   "byteswap", "complex",  "ctype",   "dirent",   "dlfcn",     "endian",
      "errno",  "execinfo", "fcntl",    "features", "fenv",    "inttypes", "limits",    "locale",
      "malloc", "math",     "memory",   "poll",     "pthread", "sched",    "semaphore", "setjmp",
      "signal", "stdint",   "stdio",    "stdlib",   "string",  "strings",  "tgmath",    "threads",
      "time",   "uchar",    "unistd",   "wchar",    "wctype"};
  static constexpr std::array kSystemPrefixes{"sys/",    "bits/",   "linux/", "asm/", "gnu/",
                                              "hip/",    "cuda",    "crt/",   "nv/",  "cub/",
                                              "thrust/", "device_", "vector_"};
  const auto holds = [&](const std::string& folder) { return path.starts_with(folder + "/"); };
  if (llvm::any_of(platform_folders_, holds)) return true;
  const auto starts = [&](const char* prefix) { return name.starts_with(prefix); };
  return in_system_folder && (path.contains("/c++/") || llvm::any_of(kSystemPrefixes, starts) ||
                              (name.consume_back(".h") && llvm::is_contained(kLibcHeaders, name)));
}

}  // namespace modcheck::plugin
