#include "targets/routine/platforms/platform_ir.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "targets/front/device/cuda_kernel.h"
#include "targets/routine/ir_module.h"
#include "targets/routine/platforms/device_ir.h"
#include "targets/routine/platforms/nvidia_nans.h"

namespace modcheck {

namespace {

bool lacks_library_functions(const llvm::Module& module) {
  return llvm::any_of(module, [](const llvm::Function& function) {
    return function.isDeclaration() && !function.isIntrinsic() &&
           (function.getName().starts_with("__nv_") || function.getName().starts_with("_Z"));
  });
}

/// What is unspecified in OpenCL is still a value, and the division of halves may be an ulp off.
void apply_opencl_rules(llvm::Module& module) {
  const auto allow_undef = [](auto& holder) {
    holder.removeRetAttr(llvm::Attribute::NoUndef);
    for (unsigned i = 0; i < holder.arg_size(); ++i)
      holder.removeParamAttr(i, llvm::Attribute::NoUndef);
  };
  for (llvm::Function& function : module) {
    allow_undef(function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) allow_undef(*call);
      if (instruction.getOpcode() == llvm::Instruction::FDiv &&
          instruction.getType()->getScalarType()->isHalfTy())
        instruction.setHasApproxFunc(true);
    }
  }
}

bool lacks_vector_function(const llvm::Function& function) {
  return function.isDeclaration() && !function.isIntrinsic() &&
         llvm::any_of(function.getFunctionType()->subtypes(),
                      [](const llvm::Type* type) { return type->isVectorTy(); });
}

}  // namespace

void complete_for_platform(llvm::Module& module, const IrRequest& request, Target& target) {
  const bool is_nvptx = llvm::Triple(module.getTargetTriple()).isNVPTX();
  if (request.platform == Platform::Gpu) use_c_library(module);
  if (is_nvptx && !request.is_from_clang) expand_float_remainders(module);
  const std::optional<std::filesystem::path> file =
      !lacks_library_functions(module) ? std::nullopt
      : is_nvptx                       ? libdevice()
      : request.library ? request.library(llvm::any_of(module, lacks_vector_function))
                        : std::nullopt;
  if (file) {
    std::unique_ptr<llvm::Module> library = load_module(*file, module.getContext());
    if (is_nvptx) {
      configure_libdevice(*library, flushes_singles(module));
      target.dependencies.files.insert(*file);
    }
    link_definitions(module, std::move(library));
  }
  if (request.platform == Platform::OpenCl) apply_opencl_rules(module);
  if (request.platform != Platform::Gpu) return;
  imitate_device(module);
  if (is_nvptx) open_nans_of_signs(module);
  target.stand_in = "no GPU ran it";
}

}  // namespace modcheck
