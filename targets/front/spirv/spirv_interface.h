// What a compute shader takes from outside: buffers, constants and its place in the dispatch.
#pragma once

#include <span>

#include "oracle/formula/builder.h"
#include "targets/front/spirv/spirv_module.h"

namespace modcheck {

/// The most invocations that a workgroup may have.
constexpr uint32_t kLargestGroup = 1 << 12;

struct EntryPoint {
  SpirvId function = 0;
  std::string name;
};

/// One number in a buffer or among the push constants.
struct Field {
  /// As an expression can spell it, such as `width`, `size.x`, `dims_2` or `push_3`.
  std::string name;
  /// With its block's name in front, which `name` has only where it would not be unique.
  std::string full_name;
  Type type = Type::U32;
  /// In bytes, 64 bits wide.
  Term offset;
  /// Then the name stands for every element of an array.
  bool is_element = false;
  /// For an element: the indices that its name leaves out, outermost first.
  std::vector<Term> indices;
  /// The outermost array that holds it, if any, named in the same two ways.
  std::string array;
  std::string full_array;
  bool is_in_array = false;
  /// The member of its block that it is, or is part of.
  std::optional<uint32_t> member;
  /// It cannot be written through this variable.
  bool is_read_only = false;
  /// Something else may write it at any time, or while this invocation runs.
  bool is_volatile = false;
  bool is_coherent = false;
};

struct Resource {
  enum class Form : uint8_t { Storage, Uniform, Push };

  SpirvId variable = 0;
  Form form = Form::Storage;
  uint32_t set = 0;
  uint32_t binding = 0;
  /// Of the variable, or else of its block.
  std::string name;
  bool is_written = false;

  /// Variables with one slot are views of the same memory.
  auto slot() const { return std::tuple(form == Form::Push, set, binding); }
};

struct SpecialisationConstant {
  SpirvId id = 0;
  /// Constants of one number are given one value.
  uint32_t number = 0;
  std::string name;
  /// Empty for a truth value.
  std::optional<Type> type;
};

/// Reads a module's declarations. It makes no input in the builder.
class SpirvInterface {
 public:
  SpirvInterface(const SpirvModule& module, Builder& builder);

  Builder& builder() const { return builder_; }
  /// Of the compute shaders.
  const std::vector<EntryPoint>& entry_points() const { return entry_points_; }
  const std::vector<SpecialisationConstant>& constants() const { return constants_; }
  /// In the order of their slots.
  const std::vector<Resource>& resources() const { return resources_; }
  const Resource* resource(SpirvId variable) const;

  /// Every field, with the first element standing for a long array.
  std::vector<Field> fields(const Resource& resource) const;
  /// The fields that these indices lead to. Throws Unmodelled.
  std::vector<Field> fields_at(const Resource& resource, std::span<const Term> path) const;

 private:
  struct Walk;

  void add_resource(const SpirvInstruction& variable);
  void find_uses();
  void find_shared_names();
  void name_field(const Resource& resource, Field& field) const;
  void add_qualifiers(SpirvId id, uint32_t member, Field& place) const;
  Field whole(const Resource& resource) const;
  std::optional<uint32_t> length_of(SpirvId array) const;
  void walk(Walk& walk, SpirvId type, std::span<const Term> path, const Field& place) const;
  Field member_of(SpirvId type, Term index, Field place) const;

  const SpirvModule& module_;
  Builder& builder_;
  std::vector<EntryPoint> entry_points_;
  std::vector<SpecialisationConstant> constants_;
  std::vector<Resource> resources_;
  /// The names that several blocks or constants have.
  std::set<std::string> shared_names_;
};

}  // namespace modcheck
