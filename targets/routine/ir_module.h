#pragma once

#include <llvm/IR/Module.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/TargetParser/Triple.h>

#include <filesystem>

#include "oracle/type.h"

namespace modcheck {

/// The one public function of an isolated module: the target, in scalar or array form.
constexpr auto kEntry = "modcheck.entry";

/// Marks the entry of a kernel. The pointers that it takes lead to buffers that do not overlap.
constexpr auto kKernelAttribute = "modcheck.kernel";

/// Reads and verifies text or bitcode. Throws InputError with a line and a column.
std::unique_ptr<llvm::Module> load_module(const std::filesystem::path& file,
                                          llvm::LLVMContext& context);

bool is_array_form(const llvm::Function& function);

/// Adds `kEntry`, which calls `function`, and removes all that it does not need.
void isolate_entry(llvm::Module& module, llvm::Function& function, std::optional<Bits> divisor);

/// Turns plain variables into registers, which spares the executor trials of each loop.
void promote_variables(llvm::Module& module);

/// Makes a plain access of each lane of a masked load or store, under a branch.
void split_masked_accesses(llvm::Module& module);

/// Removes all that `kEntry` does not need.
void keep_only_entry(llvm::Module& module);

/// Copies in the definitions that `module` lacks, as private ones.
void link_definitions(llvm::Module& module, std::unique_ptr<llvm::Module> library);

/// True also where a module names no target.
bool is_host(const llvm::Triple& triple);
llvm::DataLayout host_layout();

/// Makes a module for any processor into one for this one.
void retarget_to_host(llvm::Module& module);

std::optional<Type> float_type(const llvm::Type* type);

template <class Printable>
std::string printed(const Printable& thing) {
  std::string text;
  llvm::raw_string_ostream(text) << thing;
  return text;
}

}  // namespace modcheck
