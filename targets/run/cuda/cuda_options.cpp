#include "targets/run/cuda/cuda_options.h"

#include <array>

namespace modcheck {
namespace {

/// A flag starts with the digit of its list.
constexpr std::array kOptionLists{&CudaOptions::architectures,    &CudaOptions::variants,
                                  &CudaOptions::for_preprocessor, &CudaOptions::for_both,
                                  &CudaOptions::for_nvcc,         &CudaOptions::for_host};

}  // namespace

CudaOptions CudaOptions::from_flags(const std::vector<std::string>& flags) {
  CudaOptions options;
  for (const std::string& flag : flags)
    (options.*kOptionLists.at(flag.at(0) - '0')).push_back(flag.substr(1));
  return options;
}

std::vector<std::string> CudaOptions::to_flags() const {
  std::vector<std::string> flags;
  for (size_t i = 0; i < kOptionLists.size(); ++i) {
    for (const std::string& word : this->*kOptionLists[i])
      flags.push_back(std::to_string(i) + word);
  }
  return flags;
}

}  // namespace modcheck
