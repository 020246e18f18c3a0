#pragma once

#include <functional>

#include "targets/front/spirv/spirv_operations.h"
#include "targets/front/spirv/hazard_log.h"

namespace modcheck {

/// A value with composites flattened. For a pointer, the scalars are its access chain.
struct SpirvValue {
  std::vector<SpirvScalar> scalars;
  /// The variable that a pointer points into, or 0.
  SpirvId variable = 0;
};

/// Everything that the lifter knows at one point of a function.
struct SpirvState {
  void absorb(const SpirvState& other);

  Term reached;
  std::map<SpirvId, SpirvValue> values;
  std::map<SpirvId, SpirvValue> variables;
};

SpirvScalar select(Term condition, const SpirvScalar& x, const SpirvScalar& y);

/// The first of two poison sites that is not 0.
Term first_poison(Term x, Term y);

/// Computes the instructions that touch neither memory nor control flow, and records their sites.
class SpirvValues {
 public:
  SpirvValues(const SpirvModule& module, Env env, Builder& builder, SiteTable& sites,
              SourceExcerpts& excerpts)
      : module_(module), env_(env), builder_(builder), sites_(sites), excerpts_(excerpts) {}

  /// The value of an id, which may be a constant or a global variable.
  SpirvValue get(const SpirvState& state, SpirvId id);
  SpirvValue compute(const SpirvState& state, const SpirvInstruction& instruction);

  /// A value of this type whose every scalar is poison.
  SpirvValue undefined(SpirvId type, std::string_view cause, const SpirvInstruction& where,
                       Hazard hazard = Hazard::Unspecified);
  SpirvScalar defined(Term bits) const { return {bits, builder_.constant(kSiteWidth, 0)}; }

  /// Poisons the scalars that RelaxedPrecision may change: all if `is_relaxed`, and otherwise those
  /// of the type's relaxed members.
  SpirvValue relax(SpirvValue value, SpirvId type, bool is_relaxed, const SpirvInstruction& where);

  /// The types of a type's scalars, and their widths.
  std::vector<SpirvId> scalar_types(SpirvId type) const;
  std::vector<int> widths(SpirvId type) const;
  /// The number of members of a composite type.
  uint32_t member_count(SpirvId type) const;
  /// Where a member starts among a composite's scalars.
  size_t member_offset(SpirvId type, uint32_t index) const;

  /// Ends the run where `state` is reached and `site` is not 0.
  void stop_at(const SpirvState& state, Term site) { hazards_.add(state.reached, site); }
  Term site(Hazard hazard, std::string_view cause, const SpirvInstruction& where);
  Builder& builder() const { return builder_; }
  const HazardLog& hazards() const { return hazards_; }

  /// Values in place of specialisation constants' own.
  std::map<SpirvId, Term> specialised;
  /// If set, it computes each lane of an integer division, whose faults are then its business.
  std::function<Term(const SpirvState&, const SpirvInstruction&, SpirvScalar, SpirvScalar)> divide;

 private:
  void relax(std::span<SpirvScalar>& rest, SpirvId type, bool is_relaxed,
             const SpirvInstruction& where);
  void poison_if_relaxed(SpirvScalar& scalar, Term exceeds, const SpirvInstruction& where);
  SpirvValue constant(const SpirvState& state, const SpirvInstruction& definition);
  std::optional<SpirvValue> rearrange(const SpirvState& state, const SpirvInstruction& instruction);
  std::optional<SpirvValue> across_lanes(const SpirvState& state,
                                         const SpirvInstruction& instruction);
  SpirvValue lane_by_lane(const SpirvState& state, const SpirvInstruction& instruction);
  std::ptrdiff_t path_offset(SpirvId type, std::span<const uint32_t> path) const;

  const SpirvModule& module_;
  Env env_;
  Builder& builder_;
  SiteTable& sites_;
  SourceExcerpts& excerpts_;
  HazardLog hazards_{builder_};
};

}  // namespace modcheck
