#include "targets/front/device/opencl_kernel.h"

#include <fmt/format.h>

#include <regex>
#include <set>

#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {
namespace fs = std::filesystem;

std::vector<std::string> opencl_options(const SourceRequest& request) {
  std::vector<std::string> options{"-I", fs::absolute(request.path).parent_path()};
  const std::vector<std::string>& flags = request.flags;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string option = flags[i].substr(0, 2);
    if (flags[i].starts_with("-cl-")) options.push_back(flags[i]);
    if (option != "-D" && option != "-I") continue;
    const std::string value =
        flags[i] == option && i + 1 < flags.size() ? flags[++i] : flags[i].substr(2);
    options.insert(options.end(), {option, option == "-I" ? fs::absolute(value).string() : value});
  }
  return options;
}

std::optional<std::string> flag_unknown_to_opencl(const std::vector<std::string>& flags) {
  static const std::regex kStandard(
      "-[DI].*|-w|-Werror|-g|-cl-(std=.+|single-precision-constant|denorms-are-zero|opt-disable|"
      "fp32-correctly-rounded-divide-sqrt|strict-aliasing|uniform-work-group-size|mad-enable|"
      "no-signed-zeros|unsafe-math-optimizations|finite-math-only|fast-relaxed-math|kernel-arg-"
      "info)");
  for (size_t i = 0; i < flags.size(); ++i) {
    if (!std::regex_match(flags[i].substr(0, 100), kStandard)) return flags[i];
    if (flags[i] == "-D" || flags[i] == "-I") ++i;
  }
  return std::nullopt;
}

Program opencl_program(const SourceRequest& request, const Function& function,
                       const Contract& contract, const fs::path& folder) {
  const std::string divisor =
      contract.divisor ? fmt::format("((union {{ ulong bits; {} value; }}){{{}ul}}).value",
                                     function.operand_spelling, *contract.divisor)
                       : "b[i]";
  write_file(folder / "kernel.cl", fmt::format(R"({0}

__kernel void modcheck_kernel(__global const {1}* a, __global const {1}* b, __global {1}* out, uint n) {{
  size_t i = get_global_id(0);
  if (i < n) out[i] = {2}(a[i], {3});
}}
)",
                                               join(split_lines(read_file(request.path)), "\n"),
                                               function.operand_spelling, function.name, divisor));
  return {.backend = "opencl",
          .artefact = folder / "kernel.cl",
          .entry = "modcheck_kernel",
          .flags = opencl_options(request)};
}

Program opencl_kernel_program(const SourceRequest& request, std::string kernel_name,
                              const fs::path& folder) {
  write_file(folder / "kernel.cl", join(split_lines(read_file(request.path)), "\n") + "\n");
  return {.backend = "opencl",
          .artefact = folder / "kernel.cl",
          .entry = std::move(kernel_name),
          .flags = opencl_options(request)};
}

std::vector<std::string> opencl_needs(const Formula& formula) {
  // OpenCL requires subnormals only of doubles.
  std::vector<std::string> needs;
  std::set<Type> floats;
  for (const Node& node : formula.nodes) {
    if (is_float_op(node.op)) floats.insert({node.from, node.to});
  }
  for (const Type type : {Type::F16, Type::F32}) {
    if (floats.contains(type)) needs.push_back(fmt::format("{} subnormals", name(type)));
  }
  return needs;
}

}  // namespace modcheck
