#include "targets/run/cuda/nvcc_compiler.h"

#include <fmt/format.h>

#include <iomanip>
#include <sstream>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/scratch_folder.h"
#include "targets/run/cuda/toolkits.h"

namespace modcheck {
namespace {

/// Taking the kernel's address instantiates it, keeps it, and puts its symbol into the PTX.
constexpr auto kPointerToKernel = R"(
#line 1 "the kernel's name"
extern "C" {{ __device__ void* modcheck_pointer_to_kernel = (void*)({}); }}
)";

/// Reads the symbol, and drops the pointer, which the user's own module does not have.
CudaImage without_pointer(const std::string& ptx) {
  constexpr std::string_view kLead = " modcheck_pointer_to_kernel = ";
  CudaImage image;
  for (const std::string& line : split_lines(ptx)) {
    if (const size_t lead = line.find(kLead); lead != std::string::npos) {
      const size_t start = lead + kLead.size();
      image.entry = line.substr(start, line.find(';') - start);
    } else {
      image.code += line + "\n";
    }
  }
  if (image.entry.empty()) throw Unavailable("its PTX does not name the kernel");
  return image;
}

CudaImage run_nvcc(const std::filesystem::path& nvcc, const CudaUnit& unit,
                   const std::string& architecture) {
  const ScratchFolder scratch;
  const std::filesystem::path& folder = scratch.path();
  const CudaOptions& options = unit.options;
  write_file(folder / "kernel.cu", unit.text + fmt::format(kPointerToKernel, unit.kernel));
  // nvcc hands its commands to a shell, so the user's paths and macros go in a response file.
  std::ostringstream for_host;
  for (const auto* list : {&options.for_host, &options.for_preprocessor}) {
    for (const std::string& word : *list) for_host << std::quoted(word) << '\n';
  }
  write_file(folder / "flags", for_host.str());

  // The options already hold what these variables say.
  std::vector<std::string> command{"env",
                                   "-u",
                                   "NVCC_PREPEND_FLAGS",
                                   "-u",
                                   "NVCC_APPEND_FLAGS",
                                   "TMPDIR=" + folder.string(),
                                   nvcc,
                                   "--ptx",
                                   "--disable-warnings",
                                   "--gpu-architecture=compute_" + architecture,
                                   "--compiler-options=@" + (folder / "flags").string(),
                                   folder / "kernel.cu",
                                   "-o",
                                   folder / "kernel.ptx"};
  command.append_range(options.for_both);
  command.append_range(options.for_nvcc);
  const ToolResult result = run_tool(command);
  if (!result.succeeded) throw Unavailable(std::string(trim(result.output)));
  return without_pointer(read_file(folder / "kernel.ptx"));
}

}  // namespace

std::vector<CudaCompiler> nvcc_compilers() {
  std::vector<CudaCompiler> compilers;
  for (const ToolkitProgram& nvcc : toolkit_programs("nvcc"))
    compilers.push_back({"nvcc", nvcc.version, std::bind_front(run_nvcc, nvcc.path)});
  return compilers;
}

}  // namespace modcheck
