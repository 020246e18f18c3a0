#include "targets/front/llvm/nvptx.h"

#include "oracle/files.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

bool write_ptx(const std::filesystem::path& ir, const std::filesystem::path& ptx) {
  llvm::LLVMContext context;
  const std::unique_ptr<llvm::Module> module = load_module(ir, context);
  if (!llvm::Triple(module->getTargetTriple()).isNVPTX()) return false;
  std::string architecture = "sm_75";
  for (const llvm::Function& function : *module) {
    const bool is_drivers = function.isIntrinsic() || function.getName() == "vprintf" ||
                            function.getName() == "__assertfail";
    if (function.isDeclaration() && !function.use_empty() && !is_drivers) return false;
    if (function.hasFnAttribute("target-cpu"))
      architecture = function.getFnAttribute("target-cpu").getValueAsString();
  }
  const std::filesystem::path plain = ptx.string() + ".ll";
  write_file(plain, printed(*module));
  return run_tool({llvm_tool("llc"), "-mcpu=" + architecture, plain, "-o", ptx}).succeeded;
}

}  // namespace modcheck
