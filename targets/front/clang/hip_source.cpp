#include <boost/algorithm/string.hpp>

#include "targets/front/clang/clang_source.h"
#include "targets/front/clang/device_sources.h"
#include "targets/process/installation.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr char kHalf[] = {
#embed "targets/front/device/hip_fp16.cuh"
    , 0};

constexpr auto kHipVersion = R"(#define HIP_VERSION_MAJOR 6
#define HIP_VERSION_MINOR 0
#define HIP_VERSION_PATCH 0
#define HIP_VERSION 60000000
)";

/// What the headers of ROCm 5 expect of the Clang of their day.
constexpr auto kForOldHeaders =
    R"(using modcheck_halves = _Float16 __attribute__((ext_vector_type(2)));
extern "C" __attribute__((device)) _Float16 __llvm_amdgcn_rcp_f16(_Float16);
extern "C" __attribute__((device)) modcheck_halves __llvm_amdgcn_rcp_2f16(modcheck_halves);
)";

std::optional<fs::path> hip_installation() {
  return find_installation({"/opt/rocm", "/usr"}, {"ROCM_PATH", "HIP_PATH"},
                           "include/hip/hip_runtime.h");
}

/// Takes the architectures out of the flags.
std::vector<std::string> take_architectures(Flags& flags) {
  std::vector<std::string> architectures;
  std::erase_if(flags, [&](const std::string& flag) {
    if (!flag.starts_with("--offload-arch=") && !flag.starts_with("--cuda-gpu-arch=") &&
        !flag.starts_with("--amdgpu-target="))
      return false;
    std::vector<std::string> names;
    boost::split(names, flag.substr(flag.find('=') + 1), boost::is_any_of(","));
    std::ranges::copy(names, std::back_inserter(architectures));
    return true;
  });
  return architectures.empty() ? Flags{"gfx90a"} : architectures;
}

std::vector<Dialect> hip_dialects(Dialect dialect, const std::optional<fs::path>& root) {
  Dialect bare = without_sdk(dialect);
  bare.files["include/hip/hip_runtime.h"] = bare.files["include/hip/hip_version.h"] = kHipVersion;
  bare.files["include/hip/hip_fp16.h"] = kHalf;
  bare.real_compilers = [](const SettledUnit&, const Dialect& self, const Flags&) {
    return std::vector{preprocessor("Clang", Flags{llvm_tool("clang"), "-E"} + self.flags +
                                                 without_forced_includes(self.users_flags))};
  };
  Dialect imitation = bare;
  imitation.assumes.emplace_back("modcheck's imitation of the headers of HIP 6.0");
  if (!root) return {imitation};

  const Flags common = dialect.flags + Flags{"--rocm-path=" + root->string()};
  const bool is_wide = !dialect.architecture.contains("gfx1");
  const Flags for_old_headers{is_wide ? "-D__AMDGCN_WAVEFRONT_SIZE=64"
                                      : "-D__AMDGCN_WAVEFRONT_SIZE=32"};
  dialect.flags = common + for_old_headers;
  dialect.files["prelude.h"] = kForOldHeaders;
  dialect.half_header = "hip/hip_fp16.h";
  dialect.real_compilers = bare.real_compilers = [=](const SettledUnit&, const Dialect& self,
                                                     const Flags&) {
    // hipcc is a script around ROCm's own Clang.
    const fs::path own = *root / "llvm/bin/clang";
    const Flags compiler =
        fs::exists(own) ? Flags{own} : Flags{llvm_tool("clang")} + for_old_headers;
    const std::string standard = last_flag(self.flags, "-std=");
    RealCompiler real = preprocessor("hipcc", compiler + Flags{"-E"} + common +
                                                  (standard.empty() ? Flags{} : Flags{standard}) +
                                                  without_forced_includes(self.users_flags));
    real.program = compiler.front();
    return std::vector{real};
  };
  bare.files.erase("include/hip/hip_fp16.h");
  bare.files["include/hip/hip_runtime.h"] = bare.files["include/hip/hip_version.h"] = "";
  bare.sdk_declares = declared_in({{*root / "include/hip/amd_detail", "amd_"},
                                   {*root / "include/hip/amd_detail", "math_fwd"},
                                   {clang_headers(), "__clang_hip_"}});
  return {bare, dialect};
}

}  // namespace

std::vector<Variant> open_hip(const Dialect& start, const SourceRequest& request,
                              const fs::path& folder) {
  Dialect dialect = start;
  const std::vector<std::string> architectures = take_architectures(dialect.users_flags);
  dialect.platform = Platform::Gpu;
  dialect.note_unknown_flag(flag_not_understood(dialect.users_flags));
  dialect.architecture_macro = "__gfx";
  std::vector<Variant> variants;
  for (const std::string& architecture : architectures) {
    // hipcc optimises unless it is told otherwise.
    dialect.flags = {"-x",
                     "hip",
                     "--cuda-device-only",
                     "--offload-arch=" + architecture,
                     "-O3",
                     "--no-gpu-bundle-output",
                     "-nogpulib",
                     "-fno-math-errno"};
    dialect.architecture = "the device code for " + architecture;
    variants.push_back({architectures.size() > 1 ? " for " + architecture : "",
                        open_dialects(hip_dialects(dialect, hip_installation()), request,
                                      folder / std::to_string(variants.size()))});
  }
  return variants;
}

}  // namespace modcheck
