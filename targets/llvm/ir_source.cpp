#include "targets/llvm/ir_source.h"

#include "targets/clang/compiler_flags.h"
#include "targets/llvm/ir_target.h"

namespace modcheck {
namespace {

class IrSource : public Source {
 public:
  IrSource(SourceRequest request, Language language, std::filesystem::path file,
           Dependencies dependencies)
      : request_(std::move(request)),
        language_(language),
        file_(std::move(file)),
        dependencies_(std::move(dependencies)),
        functions_(list_ir_functions(file_)) {}

  const std::vector<Function>& functions() const override { return functions_; }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& folder) const override {
    SourceExcerpts excerpts;
    Target target = build_ir_target({.file = file_,
                                     .entry = function.name,
                                     .flags = request_.flags,
                                     .location = function.location},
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
    target.dependencies.add(dependencies_);
    target.language = language_;
    return target;
  }

 private:
  SourceRequest request_;
  Language language_;
  std::filesystem::path file_;
  Dependencies dependencies_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_ir(const SourceRequest& request,
                                const std::filesystem::path& /*folder*/) {
  return open_lowered_ir(request, Language::Llvm, request.path, {.files = {request.path}});
}

std::unique_ptr<Source> open_lowered_ir(const SourceRequest& request, Language language,
                                        std::filesystem::path file, Dependencies dependencies) {
  return std::make_unique<IrSource>(request, language, std::move(file), std::move(dependencies));
}

}  // namespace modcheck
