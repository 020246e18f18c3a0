// The user's own kernels, from their file to the driver's calls.
#include "targets/run/launcher_test.h"

#include <dlfcn.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/process/scratch_folder.h"
#include "targets/run/cuda/cuda_image.h"
#include "targets/run/cuda/nvcc_compiler.h"
#include "targets/run/cuda/nvrtc.h"

namespace modcheck {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr auto kKernels = R"(
struct FloorMod {};
struct Packed { unsigned n; const unsigned *a, *b; unsigned* out; };
template <class T, class Op, class Index> __global__ void binary(T* out) { *out = 1; }
namespace ns { __global__ void k(Packed p) { p.out[0] = p.a[0] % p.b[0]; } }
namespace { __global__ void hidden(int* out) { *out = 2; } }
static __global__ void local(int* out) { *out = 3; }
extern "C" __global__ void plain(int* out) { *out = 4; }
)";

constexpr auto kPtx = R"(// .target sm_20
.version 8.7
.target sm_90a
.address_size 64
.visible .entry k() { ret; }
)";

class CudaLaunch : public testing::Test {
 protected:
  Program program_of(const std::string& text, const std::string& kernel) {
    const SourceRequest request{.path = scratch_.path() / "k.cu"};
    write_file(request.path, text);
    return cuda_kernel_program(request, {}, kernel, scratch_.subfolder());
  }

  Program ptx_program(const std::string& text) {
    const std::filesystem::path file = scratch_.subfolder() / "k.ptx";
    write_file(file, text);
    return {.artefact = file, .entry = "k"};
  }

  /// The driver's name then stands for it.
  void load_stand_in() const {
    setenv("FAKE_CUDA_FOLDER", scratch_.path().c_str(), 1);
    ASSERT_NE(dlopen(MODCHECK_FAKE_DRIVER "/libcuda.so.1", RTLD_NOW), nullptr) << dlerror();
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(CudaLaunch, FindsEveryKindOfKernelWithEitherCompiler) {
  for (const CudaCompiler& compiler : {nvcc_compilers().at(0), nvrtc_compilers().at(0)}) {
    for (const auto& [kernel, symbol] :
         {std::pair{"binary<long, FloorMod, unsigned long>", "6binaryIl8FloorModmE"},
          {"ns::k", "2ns1k"},
          {"hidden", "6hidden"},
          {"local", "5local"},
          {"plain", "plain"}}) {
      const CudaImage image = compiler.to_ptx({kKernels, kernel}, "80");
      EXPECT_THAT(image.entry, HasSubstr(symbol)) << compiler.name;
      EXPECT_THAT(image.code, HasSubstr(".entry " + image.entry + "(")) << compiler.name;
    }
  }
}

TEST_F(CudaLaunch, PutsAddressesIntoAStruct) {
  load_stand_in();
  Program program =
      program_of(std::string(kKernels) + "int main() { ns::k<<<1, 1>>>({}); }", "ns::k");
  program.interface = {
      .arguments = {{.size = 32}}, .parameters = {{.type = Type::U32}}, .shared_bytes = 64 << 10};
  for (const uint32_t offset : {8, 16, 24})
    program.interface.parameters.push_back({.type = Type::U32, .is_array = true, .offset = offset});
  const auto launcher = backend_named("cuda").launcher(program, {});
  Launch launch{.block = {32, 1, 1}};
  for (const uint32_t count : {5, 4001, 0, 70}) {
    const std::vector<uint32_t> a = fill_array(*launcher, 1, count);
    const std::vector<uint32_t> b = fill_array(*launcher, 2, count);
    launch.values = {count};
    launch.arrays = {{1, 4 * count}, {2, 4 * count}, {3, 4 * count, false, true}};
    launch.grid = {(count + 31) / 32, 1, 1};
    ASSERT_FALSE(launcher->launch(launch, {}));
    const std::vector<uint32_t> out = read_array(*launcher, 3, count);
    for (size_t i = 0; i < count; ++i) ASSERT_EQ(out[i], a[i] % b[i]) << i;
  }
  launch.block = {2048, 1, 1};
  EXPECT_EQ(launcher->launch(launch, {}).value().reason, Stop::Reason::Skipped);
}

TEST_F(CudaLaunch, RunsAWrapper) {
  load_stand_in();
  expect_remainders(
      program_of("__global__ void k(unsigned*, unsigned*, unsigned*, unsigned) {}", "k"));
}

TEST_F(CudaLaunch, FitsAPtxFileToTheCardAndTheDriver) {
  const Program program = ptx_program(kPtx);
  EXPECT_THAT(cuda_image(program, {90, 99000}).code, testing::StartsWith("\177ELF"));
  EXPECT_THAT([&] { cuda_image(program, {100, 13000}); },
              ThrowsMessage<Unavailable>(HasSubstr("generate it for sm_100")));
  // No ptxas is as old as these drivers.
  const Program old = ptx_program(replace_all(replace_all(kPtx, "8.7", "7.4"), "90a", "80"));
  EXPECT_EQ(cuda_image(old, {86, 11040}).code, read_file(old.artefact));
  EXPECT_THAT([&] { cuda_image(old, {86, 11030}); },
              ThrowsMessage<Unavailable>(HasSubstr("reads only up to 7.3: update the driver")));
}

}  // namespace
}  // namespace modcheck
