#pragma once

#include "targets/spirv/shader_model.h"
#include "targets/spirv/spirv_interface.h"

namespace modcheck {

/// What an audited shader reads from outside: unknowns of the model, or a scenario's constants.
class AuditInputs {
 public:
  AuditInputs(const SpirvModule& module, ShaderModel& model, const Scenario* scenario);

  /// Gives every constant, field and built-in variable its name in the model.
  void declare(const EntryPoint& entry, SpirvValues& values);
  std::vector<Term> builtin(spv::BuiltIn which);

  /// Throws Unmodelled for memory that is no buffer.
  std::vector<Term> read(const SpirvValue& pointer);
  /// Of the array that ends a buffer.
  Term length(SpirvId variable);
  Term bounded_opaque(Term lowest, Term highest);
  /// From here on, the memory of this variable may hold anything. 0 stands for all that is written.
  void invalidate(SpirvId variable);

 private:
  Term named(Unknown::Role role, const std::string& name, int width, bool has_sign = false);
  Term place(const std::string& name, Term limit);
  Term read(const Resource& resource, const Field& field);

  const SpirvModule& module_;
  ShaderModel& model_;
  const Scenario* scenario_;
  SpirvInterface interface_;
  Invocation invocation_;
  std::map<spv::BuiltIn, std::vector<Term>> subgroup_;
  /// By memory: how often it may have changed, and what was read since.
  std::map<std::string, int> changes_;
  std::map<std::tuple<std::string, int, Ref, int>, Term> reads_;
};

}  // namespace modcheck
