// Holds modcheck's own declarations of NVIDIA's functions to the toolkit's headers.
#include <cuda.h>
#include <gtest/gtest.h>
#include <nvrtc.h>

#include "targets/run/cuda/nvrtc_api.h"

namespace modcheck {
namespace {

/// Ours has `int` for an enum, and one type for all handles.
template <class Ours, class Theirs>
constexpr bool is_passed_alike() {
  if constexpr (std::is_pointer_v<Ours> && std::is_pointer_v<Theirs>) {
    return is_passed_alike<std::remove_pointer_t<Ours>, std::remove_pointer_t<Theirs>>();
  } else if constexpr (std::is_enum_v<Theirs>) {
    return std::is_same_v<Ours, int> && sizeof(Theirs) == sizeof(int);
  } else {
    return std::is_same_v<Ours, Theirs> || (std::is_class_v<Ours> && std::is_class_v<Theirs>);
  }
}

template <class Ours, class Theirs>
constexpr bool kIsCalledAlike = false;

template <class Status, class... Ours, class... Theirs>
  requires(sizeof...(Ours) == sizeof...(Theirs))
constexpr bool kIsCalledAlike<int(Ours...), Status(Theirs...)> =
    is_passed_alike<int, Status>() && (is_passed_alike<Ours, Theirs>() && ...);

#define MODCHECK_EXPANDED(name) #name
// The header renames a function whose old symbol has other parameters.
#define MODCHECK_COMPARE(name, ...)                                                   \
  EXPECT_TRUE((kIsCalledAlike<decltype(cuda_api::name), decltype(::name)>)) << #name; \
  EXPECT_STREQ(#name, MODCHECK_EXPANDED(name));

TEST(CudaDeclarations, AreThoseOfTheToolkit) {
  MODCHECK_DRIVER_FUNCTIONS(MODCHECK_COMPARE)
  MODCHECK_NVRTC_FUNCTIONS(MODCHECK_COMPARE)
  EXPECT_FALSE((kIsCalledAlike<int(unsigned*, size_t), decltype(::cuMemAlloc_v2)>));
  EXPECT_FALSE((kIsCalledAlike<int(), decltype(::cuInit)>));
}

TEST(CudaDeclarations, HaveTheToolkitsConstants) {
  EXPECT_EQ(cuda_api::kInvalidValue, CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuda_api::kLaunchOutOfResources, CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
  EXPECT_EQ(cuda_api::kComputeMode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE);
  EXPECT_EQ(cuda_api::kCapabilityMajor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  EXPECT_EQ(cuda_api::kCapabilityMinor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  EXPECT_EQ(cuda_api::kExclusiveProcess, CU_COMPUTEMODE_EXCLUSIVE_PROCESS);
  EXPECT_EQ(cuda_api::kMaxDynamicSharedBytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
}

}  // namespace
}  // namespace modcheck
