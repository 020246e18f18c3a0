#pragma once

#include <deque>
#include <functional>

#include "targets/front/ptx/ptx_variables.h"

namespace modcheck {

/// The names of one run of a function, and the operands that are made of them. It throws Unmodelled
/// for what it does not understand, and InputError, with no location, for an undeclared name.
class PtxFrame {
 public:
  /// Null if the file has no such variable or function.
  using FindInFile = std::function<const PtxSymbol*(const std::string&)>;

  PtxFrame(llvm::IRBuilderBase& builder, bool is_kernel, FindInFile find_in_file);

  void open_scope(const std::vector<std::string>& labels);
  void close_scope() { scopes_.pop_back(); }
  /// `variable` must outlive its scope.
  void declare(const PtxVariable& variable);
  void bind(const std::string& name, PtxSymbol symbol);
  const PtxSymbol& symbol(const std::string& name);
  llvm::BasicBlock* label(const std::string& name) const;

  /// Registers hold bits, so `type` is the instruction's. It may be narrower than the register.
  llvm::Value* read(const PtxOperand& operand, llvm::Type* type);
  /// `is_signed` says how to fill a wider register. Where `guard` is false, nothing changes.
  void write(const PtxOperand& operand, llvm::Value* value, bool is_signed,
             llvm::Value* guard = nullptr);
  /// Where `[...]` points in a state space, which is empty for a generic address.
  llvm::Value* pointer(const PtxOperand& operand, const std::string& space);
  /// The type of the addresses of a state space.
  llvm::PointerType* pointer_type(const std::string& space) const;
  /// An address as a register holds it. It is always an instruction, and never a constant.
  llvm::Value* as_number(llvm::Value* pointer, llvm::Type* type);

 private:
  struct Scope {
    std::map<std::string, PtxSymbol> symbols;
    /// Declarations such as `%r<9>`, whose registers are made when they are first used.
    std::map<std::string, const PtxVariable*> families;
    std::map<std::string, llvm::BasicBlock*> labels;
  };

  llvm::Function& function() const { return *builder_.GetInsertBlock()->getParent(); }
  const PtxSymbol* find(const std::string& name);
  llvm::IntegerType* bits_of(llvm::Type* type) const;
  llvm::Value* load_register(const PtxSymbol& symbol);
  llvm::Value* read_name(const PtxOperand& operand, llvm::IntegerType* type);

  llvm::IRBuilderBase& builder_;
  bool is_kernel_;
  FindInFile find_in_file_;
  std::deque<Scope> scopes_;
};

}  // namespace modcheck
