#include "targets/llvm/ir_source.h"

#include "targets/clang/compiler_flags.h"
#include "targets/llvm/ir_target.h"

namespace modcheck {
namespace {

class IrSource : public Source {
 public:
  IrSource(SourceRequest request, Language language, std::filesystem::path file)
      : request_(std::move(request)),
        language_(language),
        file_(std::move(file)),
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
    if (const auto flag = flag_not_understood(request_.flags))
      target.withhold_proof("the effect of the flag `" + *flag + "` is not known");
    for (const std::string& flag : request_.flags) {
      if (flag.starts_with("-f"))
        target.withhold_proof("the flag `" + flag + "` is not for LLVM IR");
    }
    target.language = language_;
    target.dependencies.files.insert(request_.path);
    return target;
  }

 private:
  SourceRequest request_;
  Language language_;
  std::filesystem::path file_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_ir(const SourceRequest& request,
                                const std::filesystem::path& /*folder*/) {
  return open_lowered_ir(request, Language::Llvm, request.path);
}

std::unique_ptr<Source> open_lowered_ir(const SourceRequest& request, Language language,
                                        std::filesystem::path file) {
  return std::make_unique<IrSource>(request, language, std::move(file));
}

}  // namespace modcheck
