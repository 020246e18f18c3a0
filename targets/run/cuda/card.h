#pragma once

namespace modcheck {

/// What decides which code an NVIDIA GPU can load.
struct Card {
  /// Such as 86.
  int capability = 0;
  /// The newest CUDA that its driver knows, such as 12040.
  int driver = 0;
};

}  // namespace modcheck
