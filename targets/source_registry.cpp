#include <fmt/format.h>

#include <map>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front_ends.h"

namespace modcheck {

namespace {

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
  static const std::map<std::string, std::string_view> kConversions{
      {".wgsl",
       "convert WGSL to SPIR-V, as with `naga FILE out.spv` or `tint FILE -o out.spv`, and check "
       "the .spv file"},
      {".slang",
       "convert Slang to SPIR-V, as with `slangc FILE -target spirv -o out.spv`, and check the "
       ".spv file"},
      {".metal",
       "no compiler turns Metal into a form that it takes, so check the SPIR-V that the file was "
       "made from, or copy its arithmetic into a .cpp or .cl file"}};
  if (const auto advice =
          kConversions.find(lower_case(std::filesystem::path(request.path).extension().string()));
      advice != kConversions.end())
    throw InputError(
        fmt::format("modcheck does not read {} itself: {}", request.path, advice->second));
  std::vector<std::string> known;
  for (const FrontEnd& front_end : front_ends()) known.push_back(join(front_end.extensions, " "));
  throw InputError(fmt::format(
      "cannot tell the language of {}: this build takes {}{}", request.label(), join(known, " "),
      is_source_file("a.c") ? ""
                            : ". A full build's `modcheck pack` makes a .pack file of any source"));
}

}  // namespace modcheck
