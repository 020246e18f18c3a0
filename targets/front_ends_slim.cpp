#include "targets/front/device/driver_source.h"
#include "targets/front_ends.h"

namespace modcheck {

std::vector<FrontEnd> compiled_front_ends() {
  return {{{".cu", ".cuh"}, open_cuda_for_driver}, {{".cl"}, open_opencl_for_driver}};
}

std::string llvm_version() { return "none"; }

}  // namespace modcheck
