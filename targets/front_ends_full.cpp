#include "targets/clang/clang_source.h"
#include "targets/clang/cuda_source.h"
#include "targets/cpu/library_source.h"
#include "targets/front_ends.h"
#include "targets/llvm/ir_source.h"
#include "targets/mlir/mlir_source.h"

namespace modcheck {

std::vector<FrontEnd> compiled_front_ends() {
  return {
      {{".c"}, open_c},
      {{"--cxx", ".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"}, open_cxx},
      {{".cu", ".cuh"}, open_cuda},
      {{".hip"}, open_hip},
      {{".cl"}, open_opencl_source},
      {{".ll", ".bc"}, open_ir},
      {{".mlir"}, open_mlir},
      {{".so"}, open_library},
  };
}

}  // namespace modcheck
