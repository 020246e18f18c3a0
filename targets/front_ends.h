// What differs between the full build and the slim one, which links neither LLVM nor Z3.
#pragma once

#include "targets/source.h"

namespace modcheck {

struct FrontEnd {
  /// Or `--cxx`.
  std::vector<std::string> extensions;
  std::unique_ptr<Source> (*open)(const SourceRequest&, const std::filesystem::path&);
  /// In place of `open`, where a source may have several.
  std::vector<Variant> (*open_variants)(const SourceRequest&, const std::filesystem::path&,
                                        const RunOnDevice&) = nullptr;
};

std::vector<FrontEnd> front_ends();
std::string llvm_version();

}  // namespace modcheck
