#include <fmt/format.h>

#include "oracle/text.h"
#include "targets/front/clang/clang_source.h"
#include "targets/front/clang/device_sources.h"
#include "targets/front/clang/nvcc.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

/// For code that computes with them. Conditions are for nvcc to answer.
constexpr auto kCudaVersion = R"(#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
)";

Flags flags_for_clang(const CudaFlags& given) {
  Flags flags;
  if (given.flushes) flags.emplace_back("-fgpu-flush-denormals-to-zero");
  if (given.is_fast) flags.emplace_back("-fgpu-approx-transcendentals");
  if (given.is_fast || !given.divides_precisely) flags.emplace_back("-fapprox-func");
  if (!given.fuses) flags.emplace_back("-ffp-contract=off");
  for (const std::string& flag : given.for_host) {
    if (flag.ends_with("signed-char")) flags.push_back(flag);
  }
  return flags + given.for_preprocessor + given.for_clang;
}

std::optional<std::string> cuda_flag_not_understood(const CudaFlags& given) {
  for (const std::string& flag : given.for_host) {
    // nvcc takes the layout of types from the host's compiler.
    if (flag.starts_with("-fshort-") || flag == "-m32") return flag;
  }
  return flag_not_understood(given.for_host + given.for_clang);
}

/// With the toolkit, which takes a second to parse, code that cannot depend on it is read without.
std::vector<Dialect> cuda_dialects(Dialect dialect, const std::optional<fs::path>& toolkit) {
  Dialect bare = without_sdk(dialect);
  bare.files["include/cuda_runtime.h"] = "";
  bare.files["include/cuda.h"] = toolkit ? "" : "#define CUDA_VERSION 13000\n";
  if (!toolkit) {
    bare.assumes.emplace_back(
        "modcheck's imitation of CUDA's headers, since no toolkit is installed");
    return {bare};
  }
  const fs::path include = *toolkit / "include";
  bare.sdk_declares = declared_in(
      {{include / "crt", ""}, {include, "device_"}, {include, "sm_"}, {include, "vector_"}});
  dialect.flags =
      dialect.flags + Flags{"--cuda-path=" + toolkit->string(), "-isystem", include / "cccl"};
  dialect.files["prelude.h"] = kCudaVersion;
  dialect.half_header = "cuda_bf16.h";
  return {bare, dialect};
}

}  // namespace

std::vector<Variant> open_cuda(const Dialect& start, const SourceRequest& request,
                               const fs::path& folder) {
  Dialect dialect = start;
  const CudaFlags given = read_cuda_flags(start.users_flags);
  const std::optional<fs::path> toolkit = cuda_toolkit();
  const auto nvcc = std::make_shared<Nvcc>(given);
  dialect.platform = Platform::Gpu;
  dialect.users_flags = flags_for_clang(given);
  dialect.note_unknown_flag(cuda_flag_not_understood(given));
  dialect.architecture_macro = "__CUDA_ARCH";
  dialect.dependencies.files.insert(given.files.begin(), given.files.end());
  if (toolkit) dialect.platform_folders = {*toolkit, fs::canonical(*toolkit)};

  const std::vector<std::string> architectures = nvcc->architectures();
  std::vector<Variant> variants;
  for (const std::string& architecture : architectures) {
    dialect.flags = {"-x",
                     "cuda",
                     "--cuda-device-only",
                     "--cuda-gpu-arch=sm_" + replace_all(architecture, "f", ""),
                     "--no-cuda-version-check",
                     "-nogpulib",
                     "-fno-math-errno",
                     "-Wno-c++11-narrowing",
                     "-Xclang",
                     "-target-sdk-version=12.0"};
    // Clang takes the PTX version from the toolkit, and knows none that is new enough for these.
    if (architecture == "88" || architecture.starts_with("110"))
      dialect.flags.emplace_back("--cuda-feature=+ptx90");
    dialect.architecture = "the device code for sm_" + architecture;
    dialect.real_compilers = [=](const SettledUnit&, const Dialect& self, const Flags& own) {
      const Flags standard = last_flag(self.flags, "-std=").empty() ? Flags{} : Flags{"-std=c++20"};
      if (!given.is_for_clang) return nvcc->preprocessors(architecture, standard, own);
      const Flags headers =
          toolkit ? Flags{"--cuda-path=" + toolkit->string()} : Flags{"-nogpuinc"} + own;
      return std::vector{preprocessor("Clang", Flags{llvm_tool("clang"), "-E"} + dialect.flags +
                                                   headers +
                                                   without_forced_includes(self.users_flags))};
    };
    CudaFlags narrowed = given;
    if (!given.architectures.empty()) narrowed.architectures = {architecture};
    const auto add_gpu = [=](Target& target, const Function& function, const Contract& contract,
                             const fs::path& built) {
      target.on_gpu =
          target.launch
              ? target.launched(cuda_kernel_program(request, narrowed, target.launch->entry, built))
              : cuda_program(request, narrowed, function, contract, built);
    };
    variants.push_back(
        {architectures.size() > 1 ? " for sm_" + architecture : "",
         for_device(open_dialects(cuda_dialects(dialect, toolkit), request, folder / architecture),
                    "cuda", add_gpu)});
  }
  return variants;
}

}  // namespace modcheck
