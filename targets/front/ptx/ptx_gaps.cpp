#include "targets/front/ptx/ptx_gaps.h"

#include <fmt/format.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

#include "targets/routine/source_excerpts.h"

namespace modcheck {

namespace {

/// No PTX starts so, which keeps the translator of inline PTX off it.
constexpr llvm::StringRef kGapMark = "? ";

}  // namespace

void emit_ptx_gap(llvm::IRBuilderBase& builder, const std::string& what) {
  builder.CreateCall(llvm::InlineAsm::get(llvm::FunctionType::get(builder.getVoidTy(), false),
                                          kGapMark.str() + what, "~{memory}", true));
}

std::optional<std::string> first_ptx_gap(const llvm::Function& function) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (call == nullptr || !call->isInlineAsm()) continue;
    std::string what(llvm::cast<llvm::InlineAsm>(call->getCalledOperand())->getAsmString());
    if (const llvm::DILocation* place = call->getDebugLoc().get())
      what += fmt::format(" at {}:{}", display_path(place->getFilename().str()), place->getLine());
    return what.substr(kGapMark.size()) + " is not understood";
  }
  return std::nullopt;
}

}  // namespace modcheck
