#include "targets/front/clang/nvcc.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include "oracle/text.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/process/child.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr auto kDefaultArchitecture = "80";

Flags words_of(const std::string& line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

/// The commands that nvcc would run. It hands them to a shell, so it is given no path or macro of
/// the user's, and they are run here without one.
std::string dry_run(const std::string& nvcc, const CudaFlags& flags,
                    const std::vector<std::string>& architectures) {
  Flags command{
      "env", "-u", "NVCC_PREPEND_FLAGS", "-u", "NVCC_APPEND_FLAGS", nvcc, "--dryrun", "-c",
      "-x",  "cu", "/dev/null"};
  for (const std::string& architecture : architectures) {
    command.push_back(std::isdigit(architecture[0]) != 0
                          ? fmt::format("-gencode=arch=compute_{0},code=compute_{0}", architecture)
                          : "-arch=" + architecture);
  }
  const ToolResult result = run_tool(command + flags.for_nvcc);
  return result.succeeded ? result.output : "";
}

}  // namespace

const std::vector<Nvcc::Pass>& Nvcc::passes() {
  std::call_once(asked_, [&] {
    const std::optional<fs::path> toolkit = cuda_toolkit();
    if (!toolkit) return;
    program_ = *toolkit / "bin/nvcc";
    if (!fs::exists(program_)) {
      const auto on_path = find_program("nvcc");
      if (!on_path) return program_.clear();
      program_ = *on_path;
    }
    std::string listing =
        dry_run(program_, flags_,
                flags_.architectures.empty() ? Flags{kDefaultArchitecture} : flags_.architectures);
    if (listing.contains("Cannot find valid GPU")) listing = dry_run(program_, flags_, {"all"});
    Flags last_preprocessor;
    for (const std::string& line : split_lines(listing)) {
      const Flags words = words_of(line);
      const auto architecture = std::ranges::find(words, "-arch");
      if (std::ranges::contains(words, "-E")) {
        last_preprocessor.assign(words.begin() + 1, std::ranges::find(words, "/dev/null"));
      } else if (architecture != words.end() && words[1].ends_with("cicc")) {
        passes_.push_back({replace_all(architecture[1], "compute_", ""), last_preprocessor});
      }
    }
  });
  return passes_;
}

std::vector<std::string> Nvcc::architectures() {
  std::vector<std::string> all;
  const auto add = [&](const std::string& architecture) {
    if (!std::ranges::contains(all, architecture)) all.push_back(architecture);
  };
  for (const std::string& architecture : flags_.architectures) {
    if (std::isdigit(architecture[0]) != 0) {
      add(architecture);
    } else if (passes().empty()) {
      std::ranges::for_each(Flags{"70", "75", "80", "86", "89", "90"}, add);
    } else {
      for (const Pass& pass : passes()) add(pass.architecture);
    }
  }
  return all.empty() ? Flags{kDefaultArchitecture} : all;
}

std::vector<RealCompiler> Nvcc::preprocessors(const std::string& architecture,
                                              const Flags& standard, const Flags& stand_ins) {
  const Flags users = standard + without_forced_includes(flags_.for_preprocessor) + flags_.for_host;
  std::vector<RealCompiler> compilers;
  for (const Pass& pass : passes()) {
    if (pass.architecture != architecture) continue;
    compilers.push_back(preprocessor(
        "nvcc",
        Flags{pass.command.front()} + users + Flags(pass.command.begin() + 1, pass.command.end())));
    compilers.back().program = program_;
  }
  std::vector<std::string> numbers;
  for (const std::string& each : architectures())
    numbers.push_back(std::to_string(10 * std::stoi(each)));
  // This g++ may be newer than any that nvcc takes, and have another default standard.
  Flags imitation{"g++",
                  "-std=gnu++17",
                  "-E",
                  "-x",
                  "c++",
                  "-D__CUDACC__",
                  "-D__NVCC__",
                  "-D__NV_NO_HOST_COMPILER_CHECK",
                  fmt::format("-D__CUDA_ARCH__={}0", std::stoi(architecture)),
                  "-D__CUDA_ARCH_LIST__=" + join(numbers, ","),
                  "-D__CUDACC_VER_MAJOR__=(CUDART_VERSION/1000)",
                  "-D__CUDACC_VER_MINOR__=(CUDART_VERSION%1000/10)",
                  "-D__CUDACC_VER_BUILD__=0"};
  if (architecture.ends_with('a'))
    imitation.push_back(fmt::format("-D__CUDA_ARCH_FEAT_SM{}_ALL", std::stoi(architecture)));
  const std::optional<fs::path> toolkit = cuda_toolkit();
  const Flags headers =
      toolkit ? Flags{"-I",       *toolkit / "include", "-I", *toolkit / "include/cccl",
                      "-include", "cuda_runtime.h"}
              : without_forced_includes(stand_ins) + Flags{"-DCUDART_VERSION=13000"};
  compilers.push_back(preprocessor("an imitation of nvcc", imitation + users + headers));
  compilers.back().assumes =
      fmt::format("an imitation of nvcc's macros{}, since no nvcc here takes these flags",
                  toolkit ? "" : " for CUDA 13.0");
  return compilers;
}

}  // namespace modcheck
