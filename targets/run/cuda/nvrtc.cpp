#include "targets/run/cuda/nvrtc.h"

#include <fmt/format.h>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/shared_library.h"

namespace modcheck {

namespace {

// As nvrtc.h declares them, so that the build needs no toolkit.
// NOLINTBEGIN(readability-identifier-naming)
using Handle = struct Opaque*;
[[maybe_unused]] int nvrtcCreateProgram(Handle*, const char*, const char*, int, const char* const*,
                                        const char* const*);
[[maybe_unused]] int nvrtcCompileProgram(Handle, int, const char* const*);
[[maybe_unused]] int nvrtcGetProgramLogSize(Handle, size_t*);
[[maybe_unused]] int nvrtcGetProgramLog(Handle, char*);
[[maybe_unused]] int nvrtcGetPTXSize(Handle, size_t*);
[[maybe_unused]] int nvrtcGetPTX(Handle, char*);
// NOLINTEND(readability-identifier-naming)

const SharedLibrary& library() {
  static const SharedLibrary kLibrary = [] {
    for (const char* name :
         {"libnvrtc.so.13", "libnvrtc.so.12", "/usr/local/cuda/lib64/libnvrtc.so"}) {
      if (dlopen(name, RTLD_LAZY) != nullptr) return SharedLibrary(name);
    }
    return SharedLibrary("libnvrtc.so");
  }();
  return kLibrary;
}

#define NVRTC(function) MODCHECK_LOADED(library(), function)

/// NVRTC has none of the host's headers.
constexpr char kStandardLibrary[] = {
#embed "targets/run/cuda/nvrtc_prelude.cuh"
    , 0};

/// libcu++ has `long long` for the 64-bit integers, where the host's headers have `long`.
constexpr auto kForward = R"(#define int64_t cuda_int64_t
#define uint64_t cuda_uint64_t
#include <cuda/std/{}>
#undef int64_t
#undef uint64_t
namespace std {{ using namespace cuda::std; }}
)";

}  // namespace

std::string compile_to_ptx(const Program& program, int architecture) {
  std::vector<const char*> names{"modcheck_prelude.h", "cstdint", "stdint.h", "climits",
                                 "limits.h",           "cmath",   "math.h",   "cstddef",
                                 "stddef.h",           "cstdlib", "stdlib.h", "cassert",
                                 "assert.h",           "cstring", "string.h", "cuda.h",
                                 "cuda_runtime.h"};
  std::vector<const char*> headers(names.size(), "#include <modcheck_prelude.h>");
  headers[0] = kStandardLibrary;
  std::vector<std::string> forwarding;
  constexpr std::array kInLibcudacxx{"type_traits", "limits", "utility", "bit"};
  forwarding.reserve(kInLibcudacxx.size());
  for (const char* name : kInLibcudacxx) {
    names.push_back(name);
    headers.push_back(forwarding.emplace_back(fmt::format(kForward, name)).c_str());
  }

  const std::string own = fmt::format("--gpu-architecture=compute_{}", architecture);
  std::vector<const char*> options{"--device-as-default-execution-space", "-w"};
  for (const std::string& flag : program.flags) options.push_back(flag.c_str());
  const std::string given = join(program.flags, " ");
  if (!given.contains("--gpu-architecture")) options.push_back(own.c_str());
  if (!given.contains("-std=")) options.push_back("--std=c++20");

  Handle unit = nullptr;
  NVRTC(nvrtcCreateProgram)(&unit, read_file(program.artefact).c_str(), "kernel.cu",
                            static_cast<int>(names.size()), headers.data(), names.data());
  const bool compiled =
      NVRTC(nvrtcCompileProgram)(unit, static_cast<int>(options.size()), options.data()) == 0;
  size_t size = 0;
  (compiled ? NVRTC(nvrtcGetPTXSize) : NVRTC(nvrtcGetProgramLogSize))(unit, &size);
  std::string text(size + 1, '\0');
  (compiled ? NVRTC(nvrtcGetPTX) : NVRTC(nvrtcGetProgramLog))(unit, text.data());
  text.resize(text.find('\0'));
  if (!compiled) throw Unavailable(fmt::format("NVRTC does not compile it:\n{}", trim(text)));
  return text;
}

}  // namespace modcheck
