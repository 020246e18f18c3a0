#include "targets/gpu/cuda_kernel.h"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// Joins each option to its value, and gives nvcc's options their long names.
std::vector<std::string> normalised(const std::vector<std::string>& flags) {
  static const std::regex kShort("^-(use_fast_math|fmad|ftz|prec-div|prec-sqrt)\\b");
  // These change nothing in the arithmetic of a device function.
  static const std::regex kIrrelevant(
      "--?(lineinfo|generate-line-info|G|device-debug|rdc=.*|dc|maxrregcount=.*|expt-.*|extended-"
      "lambda|arch=(native|all.*)|X(ptxas|compiler|cudafe|nvlink)=.*)");
  static const std::regex kTakesValue(
      "--?(arch|gpu-architecture|gencode|generate-code|maxrregcount|X(ptxas|compiler|cudafe|nvlink)"
      ")");
  static const std::regex kGenerate("^--?(gencode|generate-code)=arch=(\\w+).*");
  static const std::regex kArchitecture(
      "^(-arch|--gpu-architecture|--cuda-gpu-arch|--offload-arch)=(sm|compute)_");
  std::vector<std::string> result;
  for (size_t i = 0; i < flags.size(); ++i) {
    std::string flag = flags[i];
    const bool has_next = i + 1 < flags.size();
    if (has_next && (flag == "-I" || flag == "-D" || flag == "-U")) flag += flags[++i];
    if (has_next && std::regex_match(flag, kTakesValue)) flag += "=" + flags[++i];
    if (std::regex_match(flag, kIrrelevant)) continue;
    flag = std::regex_replace(flag, kGenerate, "-arch=$2");
    result.push_back(std::regex_replace(std::regex_replace(flag, kShort, "--$1"), kArchitecture,
                                        "--gpu-architecture=compute_"));
  }
  return result;
}

constexpr std::string_view kArchitectureFlag = "--gpu-architecture=compute_";

}  // namespace

std::optional<fs::path> cuda_toolkit() {
  for (const char* root :
       std::array<const char*, 4>{std::getenv("CUDA_PATH"), std::getenv("CUDA_HOME"),
                                  "/usr/local/cuda", "/usr/lib/cuda"}) {
    if (root != nullptr && fs::exists(fs::path(root) / "include/cuda_fp16.h")) return root;
  }
  return std::nullopt;
}

std::vector<std::string> clang_flags_for_cuda(const std::vector<std::string>& flags) {
  const std::map<std::string, std::vector<std::string>> meanings{
      {"--use_fast_math",
       {"-fgpu-flush-denormals-to-zero", "-fgpu-approx-transcendentals", "-fapprox-func"}},
      {"--ftz=true", {"-fgpu-flush-denormals-to-zero"}},
      {"--fmad=false", {"-ffp-contract=off"}},
      {"--prec-div=false", {"-fapprox-func"}}};
  static const std::regex kNvccOnly("--(fmad|ftz|prec-div|prec-sqrt)=.*");
  std::vector<std::string> result;
  // Clang compiles for every architecture that it is given.
  std::string architecture = "80";
  for (const std::string& flag : normalised(flags)) {
    if (meanings.contains(flag)) {
      std::ranges::copy(meanings.at(flag), std::back_inserter(result));
    } else if (flag.starts_with(kArchitectureFlag)) {
      architecture = flag.substr(kArchitectureFlag.size());
    } else if (!std::regex_match(flag, kNvccOnly)) {
      result.push_back(flag);
    }
  }
  result.push_back("--cuda-gpu-arch=sm_" + architecture);
  return result;
}

std::string cuda_spelling(Type type) {
  return type == Type::F16    ? "__half"
         : type == Type::BF16 ? "__nv_bfloat16"
                              : std::string(spelling(type, Language::Cuda));
}

Program cuda_program(const SourceRequest& request, const Function& function,
                     const Contract& contract, const fs::path& folder) {
  const Type type = contract.type;
  const std::string_view storage =
      spelling(integer_type(width(type), false).value(), Language::Cuda);

  write_file(
      folder / "kernel.cu",
      fmt::format(
          R"({header}
#line 1
{source}
extern "C" __global__ void modcheck_kernel(const {T}* a, const {T}* b, {T}* out, unsigned n) {{
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const {storage} bits = {bits}ull;
  {T} fixed;
  memcpy(&fixed, &bits, sizeof bits);
  if (i < n) out[i] = ::{name}{arguments}(a[i], {divisor});
}}
)",
          fmt::arg("header", type == Type::F16    ? "#include <cuda_fp16.h>"
                             : type == Type::BF16 ? "#include <cuda_bf16.h>"
                                                  : ""),
          fmt::arg("source", join(split_lines(read_file(request.path)), "\n")),
          fmt::arg("T", function.operand_spelling.empty() ? cuda_spelling(type)
                                                          : function.operand_spelling),
          fmt::arg("storage", storage), fmt::arg("bits", contract.divisor.value_or(0)),
          fmt::arg("name", function.name), fmt::arg("arguments", request.template_arguments()),
          fmt::arg("divisor", contract.divisor ? "fixed" : "b[i]")));

  static const std::regex kNvrtcTakes(
      "-[DU].+|--?std=.+|--(use_fast_math|(fmad|ftz|prec-div|prec-sqrt|gpu-architecture)=.+)");
  std::vector<std::string> options{"-I" + fs::absolute(request.path).parent_path().string()};
  for (const std::string& flag : normalised(request.flags)) {
    if (flag.starts_with("-I")) options.push_back("-I" + fs::absolute(flag.substr(2)).string());
    if (flag == "-ffp-contract=off") options.emplace_back("--fmad=false");
    if (std::regex_match(flag, kNvrtcTakes)) options.push_back(flag);
  }
  if (const std::optional<fs::path> root = cuda_toolkit()) {
    for (const char* headers : {"include", "include/cccl"})
      options.push_back("-I" + (*root / headers).string());
  }
  return {.backend = "cuda",
          .artefact = folder / "kernel.cu",
          .entry = "modcheck_kernel",
          .flags = options};
}

}  // namespace modcheck
