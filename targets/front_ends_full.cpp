#include "targets/front/clang/c_like_source.h"
#include "targets/front/library/library_source.h"
#include "targets/front/llvm/ir_source.h"
#include "targets/front/mlir/mlir_source.h"
#include "targets/front/pack/pack.h"
#include "targets/front/ptx/ptx_source.h"
#include "targets/front/spirv/glsl_source.h"
#include "targets/front/spirv/kernel_source.h"
#include "targets/front/triton/triton_source.h"
#include "targets/front_ends.h"

namespace modcheck {

std::vector<FrontEnd> front_ends() {
  return {
      {{"--cxx", ".c", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp", ".cu", ".cuh", ".hip", ".cl"},
       nullptr,
       open_c_like},
      {{".ll", ".bc"}, open_ir},
      {{".mlir"}, open_mlir},
      {{".glsl"}, open_glsl},
      {{".comp", ".hlsl", ".spv", ".spvasm"}, open_kernel},
      {{".ptx"}, open_ptx},
      {{".py"}, nullptr, open_triton_or_python},
      {{".so"}, open_library},
      {{".pack"}, nullptr, open_pack},
  };
}

}  // namespace modcheck
