#include "targets/run/cuda/nvrtc.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>

#include "oracle/text.h"
#include "targets/process/shared_library.h"
#include "targets/run/cuda/card.h"
#include "targets/run/cuda/nvrtc_api.h"
#include "targets/run/cuda/nvrtc_headers.h"
#include "targets/run/cuda/toolkits.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

#define NVRTC(function) library_.find<decltype(cuda_api::function)>(#function)

class Nvrtc {
 public:
  explicit Nvrtc(const std::string& name) : library_(name) {}

  int version() const {
    int major = 0;
    int minor = 0;
    NVRTC(nvrtcVersion)(&major, &minor);
    return 1000 * major + 10 * minor;
  }

  CudaImage compile(bool to_cubin, const CudaUnit& unit, const std::string& architecture) const {
    std::vector<std::string> options = options_for(unit.options);
    options.push_back(
        fmt::format("--gpu-architecture={}_{}", to_cubin ? "sm" : "compute", architecture));
    std::vector<const char*> words;
    words.reserve(options.size());
    for (const std::string& option : options) words.push_back(option.c_str());

    cuda_api::Handle program = create(unit.text);
    const std::unique_ptr<cuda_api::Handle, int (*)(cuda_api::Handle*)> owner(
        &program, NVRTC(nvrtcDestroyProgram));
    const auto output = [&](auto get_size, auto get) {
      size_t size = 0;
      get_size(program, &size);
      std::string bytes(size, '\0');
      get(program, bytes.data());
      return bytes;
    };
    const auto text = [](const std::string& bytes) { return bytes.substr(0, bytes.find('\0')); };
    const char* entry = nullptr;
    NVRTC(nvrtcAddNameExpression)(program, unit.kernel.c_str());
    if (NVRTC(nvrtcCompileProgram)(program, static_cast<int>(words.size()), words.data()) != 0 ||
        NVRTC(nvrtcGetLoweredName)(program, unit.kernel.c_str(), &entry) != 0) {
      throw Unavailable(std::string(
          trim(text(output(NVRTC(nvrtcGetProgramLogSize), NVRTC(nvrtcGetProgramLog))))));
    }
    return {to_cubin ? output(NVRTC(nvrtcGetCUBINSize), NVRTC(nvrtcGetCUBIN))
                     : text(output(NVRTC(nvrtcGetPTXSize), NVRTC(nvrtcGetPTX))),
            entry};
  }

 private:
  cuda_api::Handle create(const std::string& text) const {
    const std::map<std::string, std::string> headers = nvrtc_headers();
    std::vector<const char*> names;
    std::vector<const char*> contents;
    for (const auto& [name, content] : headers) {
      names.push_back(name.c_str());
      contents.push_back(content.c_str());
    }
    cuda_api::Handle program = nullptr;
    NVRTC(nvrtcCreateProgram)(&program, text.c_str(), "kernel.cu", static_cast<int>(names.size()),
                              contents.data(), names.data());
    return program;
  }

  /// The headers of its own release if they are beside it, or else those of any toolkit.
  std::optional<fs::path> header_folder() const {
    Dl_info place{};
    dladdr(library_.find<void>("nvrtcVersion"), &place);
    std::vector<fs::path> roots = toolkit_roots();
    roots.insert(roots.begin(), fs::path(place.dli_fname).parent_path().parent_path());
    for (const fs::path& root : roots) {
      if (fs::exists(root / "include/cuda_fp16.h")) return root / "include";
    }
    return std::nullopt;
  }

  std::vector<std::string> options_for(const CudaOptions& given) const {
    for (const std::string& flag : given.for_host) {
      if (flag == "-funsigned-char" || flag == "-fno-signed-char")
        throw Unavailable(fmt::format("it has nothing like {}", flag));
    }
    // nvcc includes cuda_runtime.h, and with it these macros, before every file.
    std::vector<std::string> options{"--device-as-default-execution-space", "-w",
                                     "--pre-include=modcheck_macros.h"};
    // Otherwise it starts the driver, and fills the user's cache with our temporary files.
    if (version() >= 12090) options.emplace_back("--no-cache");
    options.append_range(given.for_both);
    for (const std::string& flag : given.for_preprocessor) {
      const auto is = [&](std::string_view lead) { return flag.starts_with(lead); };
      options.push_back(is("-isystem")  ? "-I" + flag.substr(8)
                        : is("-iquote") ? "-I" + flag.substr(7)
                                        : flag);
    }
    if (const std::optional<fs::path> folder = header_folder())
      options.insert(options.end(), {"-I" + folder->string(), "-I" + (*folder / "cccl").string()});
    return options;
  }

  SharedLibrary library_;
};

}  // namespace

std::vector<CudaCompiler> nvrtc_compilers() {
  std::vector<fs::path> folders;
  for (const fs::path& root : toolkit_roots())
    folders.insert(folders.end(), {root / "lib64", root / "lib"});
  folders.emplace_back();
  std::vector<CudaCompiler> compilers;
  for (const fs::path& folder : folders) {
    for (const char* name :
         {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"}) {
      if (dlopen((folder / name).c_str(), RTLD_LAZY) == nullptr) continue;
      const Nvrtc nvrtc(folder / name);
      const int version = nvrtc.version();
      if (std::ranges::contains(compilers, version, &CudaCompiler::version)) continue;
      // It asks the loader for this by name, and older releases do not tell it where to look.
      dlopen((folder / ("libnvrtc-builtins.so." + version_text(version))).c_str(), RTLD_LAZY);
      compilers.push_back({"NVRTC", version, std::bind_front(&Nvrtc::compile, nvrtc, false),
                           std::bind_front(&Nvrtc::compile, nvrtc, true)});
    }
  }
  return compilers;
}

}  // namespace modcheck
