#pragma once

#include "targets/front/spirv/spirv_interface.h"

namespace modcheck {

/// Tells a walk through a shader when a buffer may no longer hold what the host put there.
class BufferWrites {
 public:
  BufferWrites(const SpirvModule& module, const SpirvInterface& interface);

  /// Names the memory that a resource is a view of.
  static std::string memory_of(const Resource& resource);

  /// From here on, the memory of this variable may hold anything. 0 stands for every buffer.
  void add(SpirvId variable);
  /// How often a field may have been written so far.
  int count(const Resource& resource, const Field& field) const;
  /// True if something else may change a field even before this invocation writes or synchronises.
  bool is_unsteady(const Resource& resource, const Field& field) const;

 private:
  void note_write(const SpirvInstruction& instruction);

  const SpirvModule& module_;
  const SpirvInterface& interface_;
  std::map<std::string, int> counts_;
  /// By memory: the variables through which the shader writes it.
  std::map<std::string, std::set<SpirvId>> writers_;
  /// By memory: the variables and members that the shader changes atomically.
  std::map<std::string, std::set<std::pair<SpirvId, uint32_t>>> atomics_;
  /// It writes through a pointer that could lead into any buffer.
  bool writes_by_address_ = false;
};

}  // namespace modcheck
