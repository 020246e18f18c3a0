#include "oracle/errors.h"
#include "targets/front/pack/pack.h"
#include "targets/front/python/python_source.h"
#include "targets/front/spirv/audited_shader.h"
#include "targets/front_ends.h"

namespace modcheck {

std::vector<FrontEnd> front_ends() {
  return {{{".pack"}, nullptr, open_pack}, {{".py"}, open_python}};
}

std::unique_ptr<AuditedShader> translate_for_audit(const SpirvModule& /*module*/,
                                                   const EntryPoint& /*entry*/, Env /*env*/) {
  throw InputError("the slim build cannot audit: use the full build");
}

std::string llvm_version() { return "none"; }

}  // namespace modcheck
