#include "oracle/files.h"
#include "targets/front/device/opencl_kernel.h"
#include "targets/process/scratch_folder.h"
#include "targets/run/launcher_test.h"

namespace modcheck {
namespace {

class OpenClLaunch : public testing::Test {
 protected:
  Program program_of(std::string_view text) {
    const SourceRequest request{.path = scratch_.path() / "k.cl", .flags = {"-DBIAS=3"}};
    write_file(request.path, text);
    return opencl_kernel_program(request, "k", scratch_.subfolder());
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(OpenClLaunch, RunsAWrapper) {
  expect_remainders(program_of(R"(
__kernel void k(__global const uint* a, __global const uint* b, __global uint* out, uint n) {
  if (get_global_id(0) < n) out[get_global_id(0)] = a[get_global_id(0)] % b[get_global_id(0)];
})"));
}

TEST_F(OpenClLaunch, PassesEveryFormOfArgument) {
  Program program = program_of(R"(
typedef struct { uchar shift; ulong divisor; } Settings;
__kernel void k(Settings s, __local uint* tile, __global uint* data, __global uint* absent) {
  const size_t i = get_global_id(1) * get_global_size(0) + get_global_id(0);
  tile[get_local_id(0)] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = (tile[get_local_id(0) ^ 1] >> s.shift) % s.divisor + (absent ? 0 : BIAS);
})");
  program.interface = {
      .arguments = {{.size = 16}, {Argument::Form::Local, 32}, {.size = 8}, {.size = 8}},
      .parameters = {{.type = Type::U8},
                     {.type = Type::U64, .offset = 8},
                     {.type = Type::U32, .is_array = true, .argument = 2},
                     {.type = Type::U32, .is_array = true, .argument = 3}}};
  const auto launcher = backend_named("opencl").launcher(program, {.type = Type::U32});
  Launch launch{.values = {2, 1000}, .block = {8, 1, 1}};
  for (const uint32_t rows : {1, 500, 0, 3}) {
    const size_t count = 16 * rows;
    const std::vector<uint32_t> before = fill_array(*launcher, 2, count);
    launch.arrays = {{2, 4 * count, true, true}};
    launch.grid = {2, rows, 1};
    ASSERT_FALSE(launcher->launch(launch, {}));
    const std::vector<uint32_t> after = read_array(*launcher, 2, count);
    for (size_t i = 0; i < count; ++i) ASSERT_EQ(after[i], (before[i ^ 1] >> 2) % 1000 + 3) << i;
  }
  launch.block = {1 << 20, 1, 1};
  EXPECT_EQ(launcher->launch(launch, {}).value().reason, Stop::Reason::Skipped);
}

}  // namespace
}  // namespace modcheck
