#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/python/python_source.h"
#include "targets/front/spirv/glsl_source.h"
#include "targets/front/spirv/kernel_source.h"
#include "targets/front_ends.h"

namespace modcheck {

namespace {

std::vector<FrontEnd> front_ends() {
  std::vector<FrontEnd> all = compiled_front_ends();
  all.push_back({{".glsl"}, open_glsl});
  all.push_back({{".comp", ".spv", ".spvasm"}, open_kernel});
  // A build that takes Triton has a front end for both kinds of Python.
  const FrontEnd python{{".py"}, open_python};
  if (!std::ranges::contains(all, python.extensions, &FrontEnd::extensions)) all.push_back(python);
  return all;
}

std::optional<FrontEnd> front_end_for(const std::filesystem::path& path) {
  const bool is_versioned_library = path.filename().string().contains(".so.");
  const std::string key = path.empty()           ? "--cxx"
                          : is_versioned_library ? ".so"
                                                 : lower_case(path.extension().string());
  for (const FrontEnd& front_end : front_ends()) {
    if (std::ranges::contains(front_end.extensions, key)) return front_end;
  }
  return std::nullopt;
}

}  // namespace

bool is_source_file(const std::filesystem::path& path) { return front_end_for(path).has_value(); }

std::unique_ptr<Source> open_source(const SourceRequest& request,
                                    const std::filesystem::path& folder) {
  return std::move(open_variants(request, folder).front().source);
}

std::vector<Variant> open_variants(const SourceRequest& request,
                                   const std::filesystem::path& folder,
                                   const RunOnDevice& run_on_device) {
  if (request.is_file()) require_readable(request.path);
  const bool is_python = !request.is_file() && !request.path.empty();
  if (const auto front_end = front_end_for(is_python ? "module.py" : request.path)) {
    if (front_end->open_variants != nullptr)
      return front_end->open_variants(request, folder, run_on_device);
    if (request.language) throw InputError("--lang is for headers and other C-like sources");
    std::vector<Variant> variants;
    variants.push_back({"", front_end->open(request, folder)});
    return variants;
  }
  std::vector<std::string> known;
  for (const FrontEnd& front_end : front_ends()) known.push_back(join(front_end.extensions, " "));
  throw InputError(fmt::format("cannot tell the language of {}: this build takes {}",
                               request.label(), join(known, " ")));
}

}  // namespace modcheck
