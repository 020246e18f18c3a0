#pragma once

#include <array>
#include <map>

#include "targets/front/spirv/spirv_interface.h"
#include "targets/front/spirv/spirv_variables.h"

namespace modcheck {

/// Translates a module's code into one function in the common form, with its calls inlined and its
/// checks explicit. Whatever has no exact meaning there becomes an Unmodelled site.
class SpirvTranslator {
 public:
  explicit SpirvTranslator(SpirvCode& code) : code_(code), module_(code.module), ir_(code.ir) {}
  SpirvTranslator(const SpirvTranslator&) = delete;
  SpirvTranslator& operator=(const SpirvTranslator&) = delete;
  virtual ~SpirvTranslator() = default;

  /// Gives the specialisation constants these values, by their numbers.
  void specialise(const SpirvInterface& interface, const std::map<uint32_t, Bits>& given);
  /// For a function that takes two numbers by value or by pointer, and returns one.
  void translate_function(SpirvId function);

 protected:
  using Lanes3 = std::array<llvm::Value*, 3>;
  /// Throws Unmodelled.
  Lanes3 workgroup_size(const EntryPoint& entry);
  /// The scalars of a built-in variable. Empty for one that is not known.
  virtual std::vector<llvm::Value*> builtin(spv::BuiltIn which, const Lanes3& size);
  /// One invocation. It finishes the code.
  void translate_entry(const EntryPoint& entry, const Lanes3& size);

  virtual void step(const SpirvInstruction& instruction);
  /// The bits that a branch or an index goes by.
  virtual llvm::Value* decide(SpirvScalar selector);
  // Accesses to buffers, and to all else that is none of `variables_`.
  virtual SpirvValue load_external(const SpirvValue& pointer, const SpirvInstruction& access);
  virtual void store_external(const SpirvValue& pointer, const SpirvValue& value,
                              const SpirvInstruction& access);

  SpirvCode& code_;
  const SpirvModule& module_;
  llvm::IRBuilderBase& ir_;
  SpirvValues values_{code_};
  SpirvVariables variables_{code_, values_};

 private:
  /// One inlined call.
  struct Frame {
    const SpirvFunction& function;
    /// The blocks that some jump leads to, by their labels.
    std::map<SpirvId, llvm::BasicBlock*> blocks;
    llvm::BasicBlock* end = nullptr;
  };

  /// Leaves the builder in the block after the call, which may have no way into it.
  SpirvValue call(SpirvId function, const std::vector<SpirvValue>& arguments);
  void translate_block(Frame& frame, const SpirvBlock& block);
  void leave(Frame& frame, SpirvId label, const SpirvInstruction& terminator);
  llvm::BasicBlock* jump(Frame& frame, SpirvId from, SpirvId to);
  SpirvValue initial_value(const SpirvInstruction& variable);
  SpirvValue pointer_at(SpirvId id);

  int depth_ = 0;
};

}  // namespace modcheck
