#include "targets/run/cuda/nvrtc.h"

#include <gmock/gmock.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "targets/catalog/catalog.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/function_choice.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

namespace {

using testing::HasSubstr;

class Nvrtc : public testing::Test {
 protected:
  void SetUp() override {  // NOLINT(readability-identifier-naming)
    if (!cuda_toolkit()) GTEST_SKIP() << "the CUDA toolkit is not installed";
  }

  std::string ptx_of(std::string_view text, const Contract& contract,
                     const std::vector<std::string>& flags = {}) {
    const SourceRequest request{.path = scratch_.path() / "target.cu", .flags = flags};
    write_file(request.path, text);
    const std::unique_ptr<Source> source = open_source(request, scratch_.subfolder());
    const Function& function = *choose_functions(source->functions(), request, contract.type).at(0);
    const Program program = source->build(function, contract, scratch_.subfolder()).on_gpu.value();
    const CudaOptions options = CudaOptions::from_flags(program.flags);
    return nvrtc_compilers()
        .at(0)
        .to_ptx({read_file(program.artefact), program.entry, options},
                options.architectures.empty() ? "80" : options.architectures[0])
        .code;
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(Nvrtc, CompilesTheCatalog) {
  for (const Type type : {Type::I8, Type::I32, Type::U64, Type::F32, Type::F64}) {
    EXPECT_THAT(ptx_of(emit(Operation::FloorMod, type, Language::Cuda), {.type = type}),
                HasSubstr(".entry modcheck_kernel"));
  }
}

TEST_F(Nvrtc, CompilesInAConstantDivisor) {
  constexpr auto kSource = "__device__ int f(int a, int b) { return a % b; }";
  EXPECT_THAT(ptx_of(kSource, {}), HasSubstr("rem.s32"));
  EXPECT_THAT(ptx_of(kSource, {.divisor = 7}), Not(HasSubstr("rem.s32")));
}

TEST_F(Nvrtc, TakesRealHeadersAndNvccsFlags) {
  constexpr auto kSource = R"(
#include <cuda_fp16.h>
#include <cmath>
#include <type_traits>
template <class T> __device__ T f(T a, T b) {
  static_assert(!std::is_integral_v<T> && __CUDA_ARCH__ == 900);
  return float(a) / float(b);
})";
  const std::string ptx =
      ptx_of(kSource, {.type = Type::F16}, {"-arch", "sm_90", "-use_fast_math"});
  EXPECT_THAT(ptx, testing::AllOf(HasSubstr("div.approx.ftz.f32"), HasSubstr("cvt.f32.f16"),
                                  HasSubstr("sm_90")));
}

TEST_F(Nvrtc, TakesTheUsualStandardHeaders) {
  constexpr auto kSource = R"(
#include <algorithm>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cstdio>
#include <limits>
static_assert(LONG_MIN == std::numeric_limits<long>::min() && ULONG_MAX == ~0UL && SHRT_MIN == -32768);
static_assert(FLT_MAX == std::numeric_limits<float>::max() && FLT_MIN == std::numeric_limits<float>::min());
static_assert(DBL_MAX == std::numeric_limits<double>::max() && DBL_MIN == std::numeric_limits<double>::min());
static_assert(FLT_EPSILON == std::numeric_limits<float>::epsilon());
static_assert(DBL_EPSILON == std::numeric_limits<double>::epsilon());
__device__ int64_t f(int64_t a, int64_t b) { return std::max(a, INT64_C(0)) % std::clamp(b, 1L, LONG_MAX); }
)";
  EXPECT_THAT(ptx_of(kSource, {.type = Type::I64}), HasSubstr("rem.u64"));
}

}  // namespace

}  // namespace modcheck
