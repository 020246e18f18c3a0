#include "targets/front/clang/c_like_source.h"
#include "targets/front/library/library_source.h"
#include "targets/front/llvm/ir_source.h"
#include "targets/front/mlir/mlir_source.h"
#include "targets/front_ends.h"
#include "targets/front/spirv/glsl_source.h"
#include "targets/front/spirv/kernel_source.h"

namespace modcheck {

std::vector<FrontEnd> compiled_front_ends() {
  return {
      {{"--cxx", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cu", ".cuh", ".hip", ".cl"},
       nullptr,
       open_c_like},
      {{".ll", ".bc"}, open_ir},
      {{".mlir"}, open_mlir},
      {{".glsl"}, open_glsl},
      {{".comp", ".hlsl", ".spv", ".spvasm"}, open_kernel},
      {{".so"}, open_library},
  };
}

}  // namespace modcheck
