#include "targets/run/cuda/nvrtc_headers.h"

#include <fmt/format.h>

namespace modcheck {
namespace {

constexpr char kStandardLibrary[] = {
#embed "targets/run/cuda/nvrtc_prelude.cuh"
    , 0};

constexpr char kStandardMacros[] = {
#embed "targets/run/cuda/nvrtc_macros.cuh"
    , 0};

/// libcu++ has other types and macros for some integers than the host's headers, such as
/// `long long` for `int64_t`. Its types are renamed, and its macros defined again.
std::string from_libcudacxx(std::string_view header) {
  std::string rename;
  std::string restore;
  for (const char* kind : {"64", "_least64", "_fast16", "_fast32", "_fast64", "max", "ptr"}) {
    rename +=
        fmt::format("#define int{0}_t cuda_int{0}_t\n#define uint{0}_t cuda_uint{0}_t\n", kind);
    restore += fmt::format("#undef int{0}_t\n#undef uint{0}_t\n", kind);
  }
  return fmt::format(R"(#include <modcheck_prelude.h>
#if __has_include(<cuda/std/{0}>)
{1}#include <cuda/std/{0}>
{2}#include <modcheck_macros.h>
namespace std {{ using namespace cuda::std; }}
#endif
)",
                     header, rename, restore);
}

}  // namespace

std::map<std::string, std::string> nvrtc_headers() {
  std::map<std::string, std::string> headers{{"modcheck_prelude.h", kStandardLibrary},
                                             {"modcheck_macros.h", kStandardMacros}};
  constexpr auto kPrelude = "#include <modcheck_prelude.h>";
  for (const char* name : {"assert", "float", "inttypes", "limits", "math", "stdbool", "stddef",
                           "stdint", "stdio", "stdlib", "string"})
    headers[fmt::format("c{}", name)] = headers[fmt::format("{}.h", name)] = kPrelude;
  // Device code can use little or nothing of the last four, but files often include them.
  for (const char* name :
       {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h", "device_launch_parameters.h", "algorithm",
        "iostream", "string", "vector"})
    headers[name] = kPrelude;
  for (const char* name : {"array", "bit", "concepts", "functional", "limits", "numeric", "tuple",
                           "type_traits", "utility"})
    headers[name] = from_libcudacxx(name);
  return headers;
}

}  // namespace modcheck
