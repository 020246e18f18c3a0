#include "targets/front/device/driver_source.h"
#include "targets/front_ends.h"
#include "oracle/errors.h"
#include "targets/front/spirv/audited_shader.h"

namespace modcheck {

std::vector<FrontEnd> compiled_front_ends() {
  return {{{".cu", ".cuh"}, open_cuda_for_driver}, {{".cl"}, open_opencl_for_driver}};
}

std::unique_ptr<AuditedShader> translate_for_audit(const SpirvModule& /*module*/, const EntryPoint& /*entry*/, Env /*env*/) {
  throw InputError("the slim build cannot audit: use the full build");
}

std::string llvm_version() { return "none"; }

}  // namespace modcheck
