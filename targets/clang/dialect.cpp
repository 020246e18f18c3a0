#include "targets/clang/dialect.h"

namespace modcheck {
namespace {

constexpr char kDevicePrelude[] = {
#embed "targets/gpu/device_prelude.cuh"
    , 0};

constexpr char kLibdevice[] = {
#embed "targets/gpu/libdevice.cuh"
    , 0};
constexpr char kHipHalf[] = {
#embed "targets/gpu/hip_fp16.cuh"
    , 0};
constexpr char kOpenClBuiltins[] = {
#embed "targets/gpu/opencl_builtins.cl"
    , 0};

Dialect device_dialect(Language language, std::vector<std::string> flags) {
  flags.insert(flags.end(), {"-std=c++20", "--cuda-device-only", "-nogpuinc", "-nogpulib",
                             "-fno-math-errno", "-Xclang", "-target-sdk-version=12.0"});
  return {.language = language,
          .platform = Platform::Gpu,
          .flags = std::move(flags),
          .prelude = kDevicePrelude,
          .entry_prefix = "extern \"C\" __device__"};
}

}  // namespace

Dialect c_dialect() { return {.language = Language::C, .is_cxx = false, .flags = {"-x", "c"}}; }

Dialect cxx_dialect() {
  return {.language = Language::Cxx,
          .flags = {"-x", "c++", "-std=gnu++20"},
          .entry_prefix = "extern \"C\""};
}

Dialect cuda_dialect() {
  Dialect dialect = device_dialect(Language::Cuda, {"-x", "cuda"});
  dialect.headers = {{"cuda_runtime.h", ""}, {"cuda.h", ""}};
  return dialect;
}

Dialect cuda_toolkit_dialect(const std::filesystem::path& toolkit) {
  Dialect dialect = device_dialect(Language::Cuda, {"-x", "cuda", "--cuda-path=" + toolkit.string(),
                                                    "-isystem", toolkit / "include/cccl"});
  std::erase(dialect.flags, "-nogpuinc");
  dialect.prelude = {};
  dialect.library = kLibdevice;
  dialect.has_cuda_toolkit = true;
  return dialect;
}

Dialect hip_dialect() {
  Dialect dialect = device_dialect(
      Language::Hip, {"-x", "hip", "--offload-arch=gfx90a", "--no-gpu-bundle-output"});
  dialect.headers = {{"hip/hip_runtime.h", ""}, {"hip/hip_fp16.h", kHipHalf}};
  return dialect;
}

Dialect opencl_dialect() {
  return {.language = Language::OpenCl,
          .platform = Platform::OpenCl,
          .is_cxx = false,
          .flags = {"-x", "cl", "--target=spir64"},
          .library = kOpenClBuiltins};
}

std::vector<std::string> bitcode_flags(const Dialect& dialect,
                                       const std::vector<std::string>& user_flags) {
  std::string checks = "float-cast-overflow,builtin,return,unreachable,array-bounds,bool,enum";
  bool wraps = false;
  for (const std::string& flag : user_flags) {
    if (flag == "-fwrapv" || flag == "-fno-strict-overflow") wraps = true;
    if (flag == "-fno-wrapv" || flag == "-fstrict-overflow") wraps = false;
  }
  if (!wraps) checks += ",signed-integer-overflow";
  // OpenCL defines every shift.
  if (dialect.platform != Platform::OpenCl)
    checks += wraps ? ",shift-exponent" : ",shift-base,shift-exponent";
  // The driver offers no sanitizer for a device, but the front end has them all.
  return {"-O1",
          "-fPIC",
          "-gline-tables-only",
          "-gcolumn-info",
          "-fno-sanitize=all",
          "-fno-stack-protector",
          "-Xclang",
          "-disable-llvm-passes",
          "-Xclang",
          "-fsanitize=" + checks,
          "-Xclang",
          "-fsanitize-trap=" + checks,
          "-emit-llvm",
          "-c"};
}

}  // namespace modcheck
