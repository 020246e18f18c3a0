#include "targets/clang/cuda_source.h"

#include <future>

#include "oracle/errors.h"
#include "targets/clang/clang_source.h"
#include "targets/gpu/cuda_kernel.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// The toolkit's headers take seconds to parse, so they are read only for code that needs them.
class CudaSource : public Source {
 public:
  CudaSource(SourceRequest request, const fs::path& folder) : request_(std::move(request)) {
    SourceRequest for_clang = request_;
    for_clang.flags = clang_flags_for_cuda(request_.flags);
    if (const std::optional<fs::path> toolkit = cuda_toolkit()) {
      with_toolkit_ = std::async(std::launch::deferred, [=] {
        return open_dialect(cuda_toolkit_dialect(*toolkit), for_clang, folder / "toolkit");
      });
    }
    try {
      bare_ = open_dialect(cuda_dialect(), for_clang, folder);
    } catch (const InputError&) {
      if (!with_toolkit_.valid()) throw;
      with_toolkit_.get();
    }
  }

  const std::vector<Function>& functions() const override {
    return (bare_ ? bare_ : with_toolkit_.get())->functions();
  }
  std::string_view backend() const override { return "cuda"; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    Target target = build_for_cpu(function, contract, folder);
    target.on_gpu = cuda_program(request_, function, contract, folder);
    return target;
  }

 private:
  Target build_for_cpu(const Function& function, const Contract& contract,
                       const fs::path& folder) const {
    try {
      if (bare_) return bare_->build(function, contract, folder);
    } catch (const InputError&) {
      if (!with_toolkit_.valid()) throw;
    }
    return std::shared_future(with_toolkit_).get()->build(function, contract, folder);
  }

  SourceRequest request_;
  std::unique_ptr<Source> bare_;
  std::shared_future<std::unique_ptr<Source>> with_toolkit_;
};

}  // namespace

std::unique_ptr<Source> open_cuda(const SourceRequest& request, const fs::path& folder) {
  return std::make_unique<CudaSource>(request, folder);
}

}  // namespace modcheck
