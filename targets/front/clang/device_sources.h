#pragma once

#include "targets/front/clang/dialect.h"
#include "targets/source.h"

namespace modcheck {

// Each completes a dialect that has the language and the user's flags. CUDA and HIP have a variant
// for each architecture.
std::vector<Variant> open_cuda(const Dialect& start, const SourceRequest& request,
                               const std::filesystem::path& folder);
std::vector<Variant> open_hip(const Dialect& start, const SourceRequest& request,
                              const std::filesystem::path& folder);
std::unique_ptr<Source> open_opencl(Dialect dialect, const SourceRequest& request,
                                    const std::filesystem::path& folder,
                                    const RunOnDevice& run_on_device);

// What the three share.

/// Completes each target of `source`, which is built for the CPU, for a device of this backend.
using AddDevice = std::function<void(Target&, const Function&, const Contract&,
                                     const std::filesystem::path& folder)>;
std::unique_ptr<Source> for_device(std::unique_ptr<Source> source, std::string_view backend,
                                   AddDevice add_device);

/// CUDA or HIP device code with modcheck's imitation of the SDK's headers.
Dialect without_sdk(Dialect dialect);

/// For `Dialect::sdk_declares`: looks for the name in the headers of these folders that start so.
std::function<bool(const std::string&)> declared_in(
    std::vector<std::pair<std::filesystem::path, std::string>> headers);

}  // namespace modcheck
