#include "targets/routine/ir_locations.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>

#include <filesystem>

#include "oracle/text.h"

namespace modcheck {
namespace {

template <class Holder>
void attach(Holder& holder, const Location& location) {
  holder.setMetadata(kLocationKind, location_node(holder.getContext(), location));
}

template <class Holder>
std::optional<Location> attached(const Holder& holder) {
  const llvm::MDNode* node = holder.getMetadata(kLocationKind);
  if (node == nullptr) return std::nullopt;
  const auto number = [&](int i) {
    return static_cast<int>(
        llvm::mdconst::extract<llvm::ConstantInt>(node->getOperand(i))->getZExtValue());
  };
  return Location{llvm::cast<llvm::MDString>(node->getOperand(0))->getString().str(), number(1),
                  number(2)};
}

/// False for labels, comments, debug records and the later lines of a long instruction.
bool starts_instruction(std::string_view line) {
  const std::string_view code = trim(line.substr(0, line.find(';')));
  if (code.empty() || code.ends_with(':')) return false;
  if (code.starts_with('%')) return true;
  constexpr std::array kOpeners{"ret",   "br",       "switch", "store",  "call",       "tail",
                                "fence", "musttail", "invoke", "resume", "unreachable"};
  return std::ranges::contains(kOpeners, code.substr(0, code.find_first_of(" \t,")));
}

std::string defined_name(std::string_view line) {
  const size_t at = line.find('@');
  if (!trim(line).starts_with("define") || at == std::string_view::npos) return {};
  line.remove_prefix(at + 1);
  const bool quoted = line.starts_with('"');
  if (quoted) line.remove_prefix(1);
  return std::string(line.substr(0, line.find_first_of(quoted ? "\"" : "( ")));
}

}  // namespace

llvm::MDNode* location_node(llvm::LLVMContext& context, const Location& location) {
  const auto number = [&](int value) {
    return llvm::ConstantAsMetadata::get(
        llvm::ConstantInt::get(llvm::Type::getInt32Ty(context), value));
  };
  return llvm::MDNode::get(context, {llvm::MDString::get(context, location.file),
                                     number(location.line), number(location.column)});
}

void attach_text_locations(llvm::Module& module, const std::vector<std::string>& lines) {
  const std::string file = display_path(module.getModuleIdentifier());
  const auto place = [&](size_t i) {
    return Location{file, static_cast<int>(i + 1),
                    static_cast<int>(lines[i].find_first_not_of(" \t") + 1)};
  };
  for (size_t i = 0; i < lines.size(); ++i) {
    llvm::Function* function = module.getFunction(defined_name(lines[i]));
    if (function == nullptr) continue;
    attach(*function, {file, static_cast<int>(i + 1)});
    std::vector<Location> places;
    for (; i + 1 < lines.size() && !trim(lines[i + 1]).starts_with('}') &&
           defined_name(lines[i + 1]).empty();
         ++i) {
      if (starts_instruction(lines[i + 1])) places.push_back(place(i + 1));
    }
    // In an unusual layout, no location is better than a wrong one.
    if (places.size() != function->getInstructionCount()) continue;
    auto next = places.begin();
    for (llvm::Instruction& instruction : llvm::instructions(*function))
      attach(instruction, *next++);
  }
}

void attach_debug_locations(llvm::Module& module) {
  std::map<const llvm::DIFile*, std::string> paths;
  const auto path_of = [&](const llvm::DIFile* file) {
    const auto [place, is_new] = paths.try_emplace(file);
    if (is_new && file != nullptr) {
      place->second = display_path(std::filesystem::path(file->getDirectory().str()) /
                                   file->getFilename().str());
    }
    return place->second;
  };
  for (llvm::Function& function : module) {
    const llvm::DISubprogram* scope = function.getSubprogram();
    if (scope == nullptr || function.isDeclaration()) continue;
    attach(function, {path_of(scope->getFile()), static_cast<int>(scope->getLine())});
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      const llvm::DILocation* place = instruction.getDebugLoc().get();
      while (place != nullptr && place->getLine() == 0) place = place->getInlinedAt();
      instruction.setMetadata(kLocationKind, nullptr);
      if (place == nullptr) continue;
      attach(instruction, {path_of(place->getFile()), static_cast<int>(place->getLine()),
                           static_cast<int>(place->getColumn())});
    }
  }
}

Location location_of(const llvm::Function& function) {
  return attached(function).value_or(Location{function.getParent()->getModuleIdentifier()});
}

std::optional<Location> location_of(const llvm::Instruction& instruction) {
  return attached(instruction);
}

void copy_location(const llvm::Instruction& from, llvm::Instruction& to) {
  to.setMetadata(kLocationKind, from.getMetadata(kLocationKind));
}

SiteId SiteMaker::add(Hazard hazard, std::string_view what, const llvm::Instruction& where) {
  const std::optional<Location> location = location_of(where);
  const bool quotes = location && hazard != Hazard::Unmodelled;
  return table_.add({hazard, quotes ? excerpts_.describe(what, *location) : std::string(what),
                     location.value_or(fallback_)});
}

}  // namespace modcheck
