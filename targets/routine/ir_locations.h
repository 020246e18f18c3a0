#pragma once

#include <llvm/IR/Module.h>

#include "oracle/site.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {

// Locations are kept as metadata of their own, which survives cloning and costs the native build
// no debug information.

constexpr auto kLocationKind = "modcheck.location";
llvm::MDNode* location_node(llvm::LLVMContext& context, const Location& location);

/// Gives each function and instruction its place in the `.ll` text that the module was read from.
void attach_text_locations(llvm::Module& module, const std::vector<std::string>& lines);

/// Where the module has debug information, that comes first.
void attach_debug_locations(llvm::Module& module);

Location location_of(const llvm::Function& function);
std::optional<Location> location_of(const llvm::Instruction& instruction);
void copy_location(const llvm::Instruction& from, llvm::Instruction& to);

/// Numbers the sites of one target.
class SiteMaker {
 public:
  SiteMaker(SiteTable& table, SourceExcerpts& excerpts, Location fallback)
      : table_(table), excerpts_(excerpts), fallback_(std::move(fallback)) {}

  SiteId add(Hazard hazard, std::string_view what, const llvm::Instruction& where);

 private:
  SiteTable& table_;
  SourceExcerpts& excerpts_;
  Location fallback_;
};

}  // namespace modcheck
