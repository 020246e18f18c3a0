#pragma once

#include "targets/front/spirv/buffer_writes.h"
#include "targets/front/spirv/shader_model.h"
#include "targets/front/spirv/spirv_interface.h"

namespace modcheck {

/// What an audited shader reads from outside: unknowns of the model, or a scenario's constants.
class AuditInputs {
 public:
  /// Gives every constant and field its name in the model.
  AuditInputs(const SpirvModule& module, ShaderModel& model, const Scenario* scenario);

  static constexpr auto kNamedBuiltins = std::to_array<std::pair<spv::BuiltIn, std::string_view>>(
      {{spv::BuiltIn::GlobalInvocationId, "gl_GlobalInvocationID"},
       {spv::BuiltIn::LocalInvocationId, "gl_LocalInvocationID"},
       {spv::BuiltIn::LocalInvocationIndex, "gl_LocalInvocationIndex"},
       {spv::BuiltIn::WorkgroupId, "gl_WorkGroupID"},
       {spv::BuiltIn::NumWorkgroups, "gl_NumWorkGroups"}});

  Term constant(SpirvId id) const { return constants_.at(id); }
  /// For a workgroup of these extents. It comes before any register is read.
  void declare_launch(const std::vector<Term>& size);
  /// As `kReadRegister` numbers them.
  Term launch_register(size_t number) const { return registers_.at(number); }
  Term of_subgroup(spv::BuiltIn which) const { return subgroup_.at(which); }
  void name_builtin(spv::BuiltIn which, const std::vector<Term>& parts);

  std::vector<Term> read(SpirvId variable, const std::vector<Term>& path, bool is_volatile);
  /// Of the array that ends a buffer.
  Term length(SpirvId variable);
  Term bounded_opaque(Term lowest, Term highest);
  /// From here on, the memory of this variable may hold anything. 0 stands for all that is written.
  void invalidate(SpirvId variable) { writes_.add(variable); }
  /// The arrays from which a replay has read an element that its scenario fills with other than 0.
  const std::set<std::string>& filled() const { return filled_; }

 private:
  Term named(Unknown::Role role, const std::string& name, int width, bool has_sign = false);
  Term place(const std::string& name, Term limit);
  void declare_constants();
  void declare_field(const Resource& resource, const Field& field);
  void declare_array(const std::string& name, const std::string& full_name, Type type);
  void add_element(const std::string& array, Type type, Term element);
  /// What this invocation last saw there.
  Term read(const Resource& resource, const Field& field);
  Term host_value(const std::string& memory, const Field& field);

  const SpirvModule& module_;
  ShaderModel& model_;
  const Scenario* scenario_;
  SpirvInterface interface_;
  std::map<SpirvId, Term> constants_;
  std::array<Term, 12> registers_;
  std::map<spv::BuiltIn, Term> subgroup_;
  BufferWrites writes_;
  /// Names that fit several things, and so are given to none.
  std::set<std::string> ambiguous_;
  std::set<std::string> filled_;
  std::map<SpirvId, Term> lengths_;
  /// By memory, its count of writes, offset and width.
  std::map<std::tuple<std::string, int, Ref, int>, Term> reads_;
};

}  // namespace modcheck
