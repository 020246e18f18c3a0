#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>

#include "targets/front/spirv/spirv_code.h"

namespace modcheck {

/// Translates the instructions that touch neither memory nor control flow. Members throw
/// Unmodelled.
class SpirvValues {
 public:
  explicit SpirvValues(SpirvCode& code) : code_(code), module_(code.module), ir_(code.ir) {}

  /// The value of an id, which may be a constant or a global variable.
  SpirvValue get(SpirvId id);
  SpirvValue compute(const SpirvInstruction& instruction);
  SpirvValue zero(SpirvId type);
  /// A value of this type whose every scalar is poison.
  SpirvValue undefined(SpirvId type, std::string_view cause, const SpirvInstruction& where,
                       Hazard hazard = Hazard::Unspecified);
  /// Poisons the scalars that RelaxedPrecision may change: all if `is_relaxed`, and otherwise those
  /// of the type's relaxed members.
  SpirvValue relax(SpirvValue value, SpirvId type, bool is_relaxed, const SpirvInstruction& where);

  /// The types of a type's scalars.
  std::vector<llvm::Type*> types(SpirvId type);
  size_t scalar_count(SpirvId type);
  /// The number of members of a composite type. 0 for an array whose length is the buffer's.
  uint32_t member_count(SpirvId type);
  /// Where a member starts among a composite's scalars.
  size_t member_offset(SpirvId type, uint32_t index);

  /// What has been computed, and values in place of specialisation constants' own.
  std::map<SpirvId, SpirvValue> known;
  /// If set, it translates each lane of an integer division.
  std::function<SpirvScalar(const SpirvInstruction&, SpirvScalar, SpirvScalar)> divide;

 private:
  void relax(std::span<SpirvScalar>& rest, SpirvId type, bool is_relaxed,
             const SpirvInstruction& where);
  void poison_if_relaxed(SpirvScalar& scalar, llvm::Value* exceeds, const SpirvInstruction& where);
  SpirvValue constant(const SpirvInstruction& definition);
  std::optional<SpirvValue> rearrange(const SpirvInstruction& instruction);
  SpirvValue extract_lane(const SpirvInstruction& instruction);
  SpirvValue wide_product(const SpirvInstruction& instruction);
  SpirvValue across_lanes(const SpirvInstruction& instruction);
  SpirvValue lane_by_lane(const SpirvInstruction& instruction);
  std::ptrdiff_t path_offset(SpirvId type, std::span<const uint32_t> path);

  SpirvCode& code_;
  const SpirvModule& module_;
  llvm::IRBuilderBase& ir_;
  std::map<SpirvId, size_t> scalar_counts_;
};

}  // namespace modcheck
