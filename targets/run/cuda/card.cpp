#include "targets/run/cuda/card.h"

#include <fmt/format.h>

#include <sstream>

namespace modcheck {

bool Card::runs(const std::string& architecture) const {
  const int number = std::stoi(architecture);
  if (architecture.ends_with('a')) return number == capability;
  return number <= capability && (!architecture.ends_with('f') || number / 10 == capability / 10);
}

int Card::newest_ptx() const {
  // PTX 7.0 came with CUDA 11.0, and they count in step, but CUDA 12.6 brought no new PTX.
  return driver - 4000 - (driver >= 12060 && driver < 13000 ? 10 : 0);
}

int version_number(const std::string& text) {
  int major = 0;
  int minor = 0;
  char dot = 0;
  const bool is_version = std::istringstream(text) >> major >> dot >> minor && dot == '.';
  return is_version && major < 1000 && minor < 100 ? 1000 * major + 10 * minor : 0;
}

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

}  // namespace modcheck
