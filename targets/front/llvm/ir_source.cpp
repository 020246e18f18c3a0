#include "targets/front/llvm/ir_source.h"

#include "oracle/files.h"
#include "targets/front/clang/compiler_flags.h"
#include "targets/front/llvm/nvptx.h"
#include "targets/routine/ir_target.h"

namespace modcheck {
namespace {

class IrSource : public Source {
 public:
  IrSource(SourceRequest request, LoweredIr ir)
      : request_(std::move(request)), ir_(std::move(ir)), functions_(list_ir_functions(ir_.file)) {
    std::erase_if(functions_, [&](const Function& listed) {
      return std::ranges::contains(ir_.kernels, listed.name, &Function::id);
    });
    functions_.append_range(ir_.kernels);
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return ir_.ptx.empty() ? "cpu" : "cuda"; }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& folder) const override {
    SourceExcerpts excerpts;
    Target target = build_ir_target(
        {.file = ir_.file,
         .entry = function.id.empty() ? function.name : function.id,
         .flags = request_.flags,
         .location = function.location,
         .needs_positive_divisor = ir_.needs_positive_divisor,
         .kernel = is_checked_as_kernel(function, request_, contract) ? &request_ : nullptr,
         .signature = function.parameters},
        contract, excerpts, folder);
    // Flags for a front end would do nothing here, though their user expects them to.
    const auto for_front_end = std::ranges::find_if(request_.flags, [](const std::string& flag) {
      return flag.starts_with("-f") || flag == "-Ofast";
    });
    if (const auto flag = for_front_end != request_.flags.end()
                              ? *for_front_end
                              : flag_not_understood(request_.flags)) {
      target.withhold_proof("the effect of the flag `" + *flag + "` is not known");
      target.dependencies.is_complete = false;
    }
    target.dependencies.add(ir_.dependencies);
    target.assumes.append_range(ir_.assumes);
    target.language = ir_.language;
    const std::filesystem::path ptx = folder / "kernel.ptx";
    if (target.launch && !ir_.ptx.empty()) write_file(ptx, read_file(ir_.ptx));
    if (target.launch &&
        (!ir_.ptx.empty() || (target.platform == Platform::Gpu && write_ptx(ir_.file, ptx)))) {
      KernelInterface& interface = target.launch->interface;
      interface.shared_bytes = std::max(interface.shared_bytes, ir_.shared_bytes);

      target.on_gpu = target.launched({.backend = "cuda", .artefact = ptx, .entry = function.name});
    }
    return target;
  }

 private:
  SourceRequest request_;
  LoweredIr ir_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_ir(const SourceRequest& request,
                                const std::filesystem::path& /*folder*/) {
  return open_lowered_ir(request,
                         {.file = request.path, .dependencies = {.files = {request.path}}});
}

std::unique_ptr<Source> open_lowered_ir(const SourceRequest& request, LoweredIr lowered) {
  return std::make_unique<IrSource>(request, std::move(lowered));
}

}  // namespace modcheck
