#include "targets/front/device/cuda_kernel.h"

#include <fmt/format.h>

#include <map>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/installation.h"
#include "targets/run/cuda/cuda_options.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

void add_preprocessor_flags(const std::vector<std::string>& given, CudaOptions& options) {
  std::string standard;
  for (size_t i = 0; i < given.size(); ++i) {
    if (given[i] == "-include") {
      ++i;
    } else if (given[i] == "-isystem") {
      options.for_preprocessor.push_back("-isystem" + fs::absolute(given[++i]).string());
    } else if (given[i].starts_with("-I")) {
      options.for_preprocessor.push_back("-I" + fs::absolute(given[i].substr(2)).string());
    } else if (given[i].starts_with("-std=")) {
      standard = "-" + replace_all(given[i], "gnu", "c");
    } else {
      options.for_preprocessor.push_back(given[i]);
    }
  }
  if (!standard.empty()) options.for_both.push_back(standard);
}

CudaOptions options_for(const SourceRequest& request, const CudaFlags& flags) {
  CudaOptions options{
      .architectures = flags.architectures,
      .variants = flags.variants,
      .for_preprocessor = {"-iquote" + fs::absolute(request.path).parent_path().string()},
      .for_host = flags.for_host};
  add_preprocessor_flags(flags.for_preprocessor, options);
  if (flags.is_fast) options.for_both.emplace_back("--use_fast_math");
  std::map<std::string, bool> modes = flags.modes;
  if (!flags.fuses) modes["fmad"] = false;
  for (const auto& [name, is_on] : modes)
    options.for_both.push_back(fmt::format("--{}={}", name, is_on));
  for (const std::string& flag : flags.for_nvcc) {
    // Relocatable code loads only after a link, so these leave just their macros.
    if (flag == "--device-c" || flag == "--relocatable-device-code=true") {
      options.for_preprocessor.emplace_back("-D__CUDACC_RDC__");
    } else if (flag == "--extensible-whole-program") {
      options.for_preprocessor.emplace_back("-D__CUDACC_EWP__");
    } else if (flag != "--use_fast_math") {
      options.for_nvcc.push_back(flag);
    }
  }
  return options;
}

/// The user's file between two texts of ours. It is copied, so that a harness can carry it.
Program program_around(const SourceRequest& request, const CudaFlags& flags, std::string before,
                       std::string_view after, std::string kernel, const fs::path& folder) {
  const std::vector<std::string>& given = flags.for_preprocessor;
  for (size_t i = 0; i + 1 < given.size(); ++i) {
    if (given[i] != "-include") continue;
    const fs::path header = given[++i];
    before += fmt::format("#include \"{}\"\n",
                          (fs::exists(header) ? fs::absolute(header) : header).string());
  }
  write_file(folder / "kernel.cu",
             fmt::format("{}#line 1 {:?}\n{}\n\n{}", before, request.path,
                         join(split_lines(read_file(request.path)), "\n"), after));
  return {.backend = "cuda",
          .artefact = folder / "kernel.cu",
          .entry = std::move(kernel),
          .flags = options_for(request, flags).to_flags()};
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
  const std::string wrapper = fmt::format(
      R"(extern "C" __global__ void modcheck_kernel(const {T}* a, const {T}* b, {T}* out, unsigned n) {{
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  const {storage} bits = {bits}ull;
  {T} fixed;
  memcpy(&fixed, &bits, sizeof bits);
  if (i < n) out[i] = ::{name}{arguments}(a[i], {divisor});
}}
)",
      fmt::arg("T",
               function.operand_spelling.empty() ? cuda_spelling(type) : function.operand_spelling),
      fmt::arg("storage", storage), fmt::arg("bits", contract.divisor.value_or(0)),
      fmt::arg("name", function.name), fmt::arg("arguments", request.template_arguments()),
      fmt::arg("divisor", contract.divisor ? "fixed" : "b[i]"));
  const char* header = type == Type::F16    ? "#include <cuda_fp16.h>\n"
                       : type == Type::BF16 ? "#include <cuda_bf16.h>\n"
                                            : "";
  return program_around(request, flags, header, wrapper, "modcheck_kernel", folder);
}

Program cuda_kernel_program(const SourceRequest& request, const CudaFlags& flags,
                            std::string kernel_expression, const fs::path& folder) {
  return program_around(request, flags, "", "", std::move(kernel_expression), folder);
}

}  // namespace modcheck
