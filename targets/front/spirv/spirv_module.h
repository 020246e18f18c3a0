#pragma once

#include <map>
#include <set>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <tuple>
#include <vector>

#include "oracle/site.h"

namespace modcheck {

using SpirvId = uint32_t;
/// The bits that a 32-bit number keeps at least under RelaxedPrecision.
constexpr int kRelaxedBits = 16;

struct SpirvInstruction {
  spv::Op opcode = spv::Op::OpNop;
  /// 0 where the instruction has none.
  SpirvId type = 0;
  SpirvId result = 0;
  /// The words after the type and the result.
  std::vector<uint32_t> operands;
  /// The operands that are ids.
  std::vector<SpirvId> ids;
  Location location;

  /// The literal string that starts at this operand.
  std::string text_at(size_t operand) const;
};

struct SpirvBlock {
  SpirvId label = 0;
  std::vector<const SpirvInstruction*> instructions;

  /// Null unless the block is a loop's header.
  const SpirvInstruction* loop_merge() const;
};

struct SpirvFunction {
  const SpirvInstruction* definition = nullptr;
  std::vector<const SpirvInstruction*> parameters;
  /// The reachable ones, in reverse post-order.
  std::vector<SpirvBlock> blocks;
};

/// A validated module, indexed for look-up.
class SpirvModule {
 public:
  /// In place of a member's number.
  static constexpr uint32_t kWhole = ~0U;

  /// `file` names the module in messages and locations. Throws InputError if it is not valid.
  /// `lines`, if it has one for each instruction, places those that have no debug line.
  SpirvModule(std::string_view binary, const std::string& file, const std::vector<int>& lines = {});
  SpirvModule(const SpirvModule&) = delete;
  SpirvModule& operator=(const SpirvModule&) = delete;

  const std::vector<SpirvInstruction>& instructions() const { return instructions_; }
  const std::map<SpirvId, SpirvFunction>& functions() const { return functions_; }
  const SpirvInstruction& operator[](SpirvId id) const { return *definitions_.at(id); }

  /// Every id that a function's instructions name.
  std::set<SpirvId> ids_used_by(SpirvId function) const;
  /// A function, and all that it may come to call.
  std::set<SpirvId> call_tree(SpirvId function) const;

  /// Its debug name, or nothing.
  std::string name_of(SpirvId id) const;
  /// The same, but a block with no name of its own goes by its type's.
  std::string variable_name(SpirvId variable) const;
  std::string member_name(SpirvId type, uint32_t member) const;
  /// The decoration's first operand, or 0 for a decoration that has none.
  std::optional<uint32_t> decoration(SpirvId id, spv::Decoration which,
                                     uint32_t member = kWhole) const;
  bool has_relaxed_precision() const { return has_relaxed_precision_; }
  spv::StorageClass storage_of(SpirvId pointer) const;
  /// The variable or parameter that a pointer leads into. 0 for a word that is no such pointer.
  SpirvId root_of(uint32_t word) const;

  /// The modcheck type of a scalar type.
  std::optional<Type> number_type(SpirvId type) const;
  /// What a pointer type points to. Any other type is returned as it is.
  SpirvId pointee(SpirvId type) const;
  /// The scalar type of a scalar or vector type.
  SpirvId lane_type(SpirvId type) const;
  /// The type of a composite's member.
  SpirvId member_type(SpirvId type, uint32_t index) const;
  /// The blocks that a terminator can go to. For a switch, the default comes first.
  std::vector<SpirvId> successors(const SpirvInstruction& terminator) const;

 private:
  void index(const std::vector<int>& lines);

  void order_blocks(SpirvFunction& function) const;

  std::string file_;
  std::vector<SpirvInstruction> instructions_;
  std::map<SpirvId, const SpirvInstruction*> definitions_;
  std::map<SpirvId, SpirvFunction> functions_;
  std::map<std::pair<SpirvId, uint32_t>, std::string> names_;

  bool has_relaxed_precision_ = false;
  std::map<std::tuple<SpirvId, uint32_t, spv::Decoration>, uint32_t> decorations_;
};

std::string opcode_name(spv::Op opcode);

/// One line of assembly, or just the opcode's name where that needs the rest of the module.
std::string disassemble(const SpirvInstruction& instruction);

/// The bits of a scalar constant, or the default of a specialisation constant.
std::optional<Bits> literal_of(const SpirvInstruction& definition);
bool is_compute_entry(const SpirvInstruction& instruction);

constexpr bool is_integer_division(spv::Op opcode) {
  return opcode >= spv::Op::OpUDiv && opcode <= spv::Op::OpSMod && opcode != spv::Op::OpFDiv;
}

constexpr bool is_atomic(spv::Op opcode) {
  using enum spv::Op;
  return (opcode >= OpAtomicLoad && opcode <= OpAtomicXor) || opcode == OpAtomicFAddEXT ||
         opcode == OpAtomicFMinEXT || opcode == OpAtomicFMaxEXT;
}

constexpr bool is_access_chain(spv::Op opcode) {
  return opcode == spv::Op::OpAccessChain || opcode == spv::Op::OpInBoundsAccessChain;
}

}  // namespace modcheck
