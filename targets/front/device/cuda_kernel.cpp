#include "targets/front/device/cuda_kernel.h"

#include <fmt/format.h>

#include <map>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/installation.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> nvrtc_options(const SourceRequest& request, const CudaFlags& flags) {
  std::vector<std::string> options{"-I" + fs::absolute(request.path).parent_path().string()};
  const std::vector<std::string>& given = flags.for_preprocessor;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i] == "-include") {
      options.push_back("--pre-include=" + given[++i]);
    } else if (given[i] == "-isystem" || given[i].starts_with("-I")) {
      const std::string folder = given[i] == "-isystem" ? given[++i] : given[i].substr(2);
      options.push_back("-I" + fs::absolute(folder).string());
    } else {
      options.push_back(replace_all(given[i], "-std=gnu", "-std=c"));
    }
  }
  if (flags.is_fast) options.emplace_back("--use_fast_math");
  if (flags.flushes != flags.is_fast) options.push_back(fmt::format("--ftz={}", flags.flushes));
  if (!flags.divides_precisely) options.emplace_back("--prec-div=false");
  if (!flags.fuses) options.emplace_back("--fmad=false");
  if (flags.architectures.size() == 1 && std::isdigit(flags.architectures[0][0]) != 0)
    options.push_back("--gpu-architecture=compute_" + flags.architectures[0]);
  if (const std::optional<fs::path> root = cuda_toolkit()) {
    for (const char* headers : {"include", "include/cccl"})
      options.push_back("-I" + (*root / headers).string());
  }
  return options;
}

}  // namespace

std::optional<fs::path> cuda_toolkit() {
  return find_installation({"/usr/local/cuda", "/usr/lib/cuda"}, {"CUDA_HOME", "CUDA_PATH"},
                           "include/cuda_fp16.h");
}

std::optional<fs::path> libdevice() {
  const std::optional<fs::path> toolkit = cuda_toolkit();
  if (!toolkit) return std::nullopt;
  const fs::path file = *toolkit / "nvvm/libdevice/libdevice.10.bc";
  return fs::exists(file) ? std::optional(file) : std::nullopt;
}

std::string cuda_spelling(Type type) {
  return type == Type::F16    ? "__half"
         : type == Type::BF16 ? "__nv_bfloat16"
                              : std::string(spelling(type, Language::Cuda));
}

Program cuda_program(const SourceRequest& request, const CudaFlags& flags, const Function& function,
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

  return {.backend = "cuda",
          .artefact = folder / "kernel.cu",
          .entry = "modcheck_kernel",
          .flags = nvrtc_options(request, flags)};
}

}  // namespace modcheck
