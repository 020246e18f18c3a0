#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/clang/clang_source.h"
#include "targets/llvm/ir_source.h"
#include "targets/mlir/mlir_source.h"
#include "targets/source.h"
#include "targets/spirv/glsl_source.h"

namespace modcheck {
namespace {

struct FrontEnd {
  bool takes(const std::filesystem::path& path) const {
    return std::ranges::count(extensions, lower_case(path.extension().string())) > 0;
  }

  std::vector<std::string> extensions;
  std::unique_ptr<Source> (*open)(const SourceRequest&, const std::filesystem::path&);
};

std::vector<FrontEnd> front_ends() {
  return {
      {{".c"}, open_c},
      {{".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"}, open_cxx},
      {{".cu", ".cuh"}, open_cuda},
      {{".hip"}, open_hip},
      {{".cl"}, open_opencl_source},
      {{".ll", ".bc"}, open_ir},
      {{".mlir"}, open_mlir},
      {{".glsl"}, open_glsl},
  };
}

}  // namespace

bool is_source_file(const std::filesystem::path& path) {
  return std::ranges::any_of(front_ends(),
                             [&](const FrontEnd& front_end) { return front_end.takes(path); });
}

std::unique_ptr<Source> open_source(const SourceRequest& request,
                                    const std::filesystem::path& folder) {
  if (request.path.empty()) return open_cxx(request, folder);
  require_readable(request.path);

  std::vector<std::string> known;
  for (const FrontEnd& front_end : front_ends()) {
    if (front_end.takes(request.path)) {
      return front_end.open(request, folder);
    }
    known.push_back(join(front_end.extensions, " "));
  }
  throw InputError(fmt::format("cannot tell the language of {}: its name must end in one of {}",
                               request.path, join(known, " ")));
}

}  // namespace modcheck
