#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "targets/front/clang/clang_source.h"
#include "targets/front/clang/device_sources.h"
#include "targets/front/device/opencl_kernel.h"
#include "targets/kernel/kernel_model.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr char kBuiltins[] = {
#embed "targets/front/device/opencl_builtins.cl"
    , 0};

/// A driver shows no preprocessed text, so it is given a kernel that returns each answer.
constexpr auto kProbeKernel = R"(#define modcheck_answer(number, value) \
  if (modcheck_a[modcheck_i] == number) modcheck_out[modcheck_i] = value
__kernel void modcheck_kernel(__global const uint* modcheck_a, __global const uint* modcheck_b,
                              __global uint* modcheck_out, uint modcheck_n) {{
  const size_t modcheck_i = get_global_id(0);
  if (modcheck_i >= modcheck_n) return;
{}}}
)";

RealCompiler driver(const SourceRequest& request, const RunOnDevice& run_on_device) {
  const auto ask = [=](const RealCompiler::Probe& probe, const fs::path& folder) {
    RealCompiler::Reply reply;
    write_file(folder / "probe.cl", fmt::format(kProbeKernel, probe.text));
    try {
      const std::vector<Bits> values = run_on_device({.backend = "opencl",
                                                      .artefact = folder / "probe.cl",
                                                      .entry = "modcheck_kernel",
                                                      .flags = opencl_options(request)},
                                                     probe.count);
      reply.answers.assign(values.begin(), values.end());
    } catch (const Unavailable& error) {
      reply.complaint = error.what();
    }
    return reply;
  };
  return {"the OpenCL driver", ask};
}

}  // namespace

std::unique_ptr<Source> open_opencl(Dialect dialect, const SourceRequest& request,
                                    const fs::path& folder, const RunOnDevice& run_on_device) {
  SourceRequest expanded = request;
  expanded.flags = dialect.users_flags;
  dialect.platform = Platform::OpenCl;
  // Every driver defines the version, and Clang leaves that to them.
  dialect.flags = {"-x", "cl", "--target=spir64", "-D__OPENCL_VERSION__=300", "-O2"};
  if (std::ranges::contains(expanded.flags, "-cl-denorms-are-zero"))
    dialect.flags.emplace_back("-fdenormal-fp-math=preserve-sign");
  dialect.library_source = kBuiltins;
  dialect.note_unknown_flag(flag_unknown_to_opencl(expanded.flags));
  dialect.real_compilers = [=](const SettledUnit&, const Dialect& self, const Flags&) {
    RealCompiler imitation =
        preprocessor("Clang", Flags{llvm_tool("clang"), "-E"} + self.flags +
                                  Flags{"-U__SPIR__", "-U__SPIR64__"} + self.users_flags);
    imitation.assumes =
        "the macros of an OpenCL 3.0 device with every extension, since no driver was asked";
    return run_on_device ? std::vector{driver(expanded, run_on_device), imitation}
                         : std::vector{imitation};
  };
  const auto add_device = [expanded](Target& target, const Function& function,
                                     const Contract& contract, const fs::path& built) {
    target.subject = target.launch
                         ? target.launched(opencl_kernel_program(expanded, function.name, built))
                         : opencl_program(expanded, function, contract, built);
    if (target.kernel) {
      target.needs = opencl_needs(target.kernel->work());
    } else if (target.formula) {
      target.needs = opencl_needs(*target.formula);
    }
  };
  return for_device(open_dialects({std::move(dialect)}, request, folder), "opencl", add_device);
}

}  // namespace modcheck
