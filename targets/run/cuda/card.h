#pragma once

#include <string>
#include <vector>

namespace modcheck {

/// What decides which code an NVIDIA GPU can load.
struct Card {
  /// Whether it runs code for an architecture such as `80`, `90a` or `100f`.
  bool runs(const std::string& architecture) const;
  /// The newest PTX that its driver reads, such as 8040 for 8.4.
  int newest_ptx() const;

  /// Such as 86.
  int capability = 0;
  /// The newest CUDA that its driver knows, such as 12040 for 12.4.
  int driver = 0;
};

/// From `12.4` or `12.4.131` to 12040, and back. A text that is no version gives 0.
int version_number(const std::string& text);
std::string version_text(int version);

}  // namespace modcheck
