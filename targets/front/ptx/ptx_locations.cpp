#include "targets/front/ptx/ptx_locations.h"

#include <llvm/IR/Module.h>

#include "targets/routine/source_excerpts.h"

namespace modcheck {

PtxLocations::PtxLocations(const PtxFile& file,
                           const std::function<bool(const std::string&)>& is_library)
    : path_(display_path(file.path)) {
  std::map<uint64_t, std::string> users_files;
  for (const auto& [number, path] : file.sources) {
    if (!is_library(path)) users_files[number] = display_path(path);
  }
  resolved_.reserve(file.places.size());
  for (const PtxPlace& place : file.places) {
    if (const auto found = users_files.find(place.file); found != users_files.end()) {
      resolved_.emplace_back(Location{found->second, place.line, place.column});
    } else {
      resolved_.push_back(place.inlined_at ? resolved_[*place.inlined_at] : std::nullopt);
    }
  }
}

Location PtxLocations::of(const PtxFunction& function) const {
  if (!function.place || !resolved_[*function.place]) return {path_, function.line};
  return {resolved_[*function.place]->file, resolved_[*function.place]->line};
}

std::optional<Location> PtxLocations::of(const PtxOperation& operation) const {
  if (operation.place) return resolved_[*operation.place];
  return Location{path_, operation.line, operation.column};
}

DebugLines::DebugLines(llvm::Module& module) : builder_(module) {
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  builder_.createCompileUnit(llvm::dwarf::DW_LANG_C,
                             builder_.createFile(module.getModuleIdentifier(), ""), "", false, "",
                             0, "", llvm::DICompileUnit::LineTablesOnly);
}

void DebugLines::start(llvm::Function& function, const Location& location) {
  llvm::DIFile* file = builder_.createFile(location.file, "");
  function_ = builder_.createFunction(
      file, function.getName(), "", file, location.line,
      builder_.createSubroutineType(builder_.getOrCreateTypeArray({})), location.line,
      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition);
  function.setSubprogram(function_);
}

llvm::DebugLoc DebugLines::at(const Location& location) {
  return llvm::DILocation::get(
      function_->getContext(), location.line, location.column,
      builder_.createLexicalBlockFile(function_, builder_.createFile(location.file, "")));
}

}  // namespace modcheck
