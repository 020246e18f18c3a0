#include "oracle/errors.h"
#include "targets/run/launcher_test.h"
#include "targets/run/vulkan/shader_needs.h"
#include "targets/run/vulkan/validation_test.h"

namespace modcheck {
namespace {

constexpr auto kWrapperShader = R"(
layout(local_size_x = 64) in;
layout(constant_id = 5) const uint kScale = 0;
layout(binding = 0) buffer A { uint a[]; };
layout(binding = 1) buffer B { uint b[]; };
layout(binding = 2) buffer Out { uint result[]; };
void main() {
  uint i = gl_GlobalInvocationID.x;
  result[i] = a[i] % b[i] * kScale;
})";

class VulkanLaunch : public testing::Test {
 protected:
  Program program_of(const std::string& text, const std::string& target = "vulkan1.1") {
    const std::filesystem::path folder = scratch_.subfolder();
    write_file(folder / "k.comp", "#version 450\n" + text);
    const ToolResult result = run_tool(
        {"glslangValidator", "--target-env", target, folder / "k.comp", "-o", folder / "k.spv"});
    EXPECT_TRUE(result.succeeded) << result.output;
    return {.backend = "vulkan",
            .artefact = folder / "k.spv",
            .entry = "main",
            .device = "lavapipe",
            .interface = {.specialisations = {{5, {1, 0, 0, 0}}}}};
  }

  static std::unique_ptr<Launcher> load(const Program& program) {
    return backend_named("vulkan").launcher(program, {.type = Type::U32});
  }

 private:
  ScratchFolder scratch_;
};

TEST_F(VulkanLaunch, RunsAWrapperWithItsSpecialisations) {
  expect_remainders(program_of(kWrapperShader));
}

TEST_F(VulkanLaunch, RunsAShaderForVulkan13) {
  expect_remainders(program_of(kWrapperShader, "vulkan1.3"));
}

TEST_F(VulkanLaunch, PassesEveryFormOfArgumentAndExactLengths) {
  Program program = program_of(R"(
layout(local_size_x = 4) in;
layout(push_constant) uniform Push { uint unused; uint divisor; };
layout(set = 2, binding = 1) uniform Uniform { uint shift; };
layout(binding = 3) buffer Data { uint bias; uint data[]; };
layout(binding = 0) buffer Lengths { uint lengths[]; };
layout(binding = 1) buffer Empty { uint empty[]; };
layout(binding = 2) buffer Absent { uint absent[]; };
void main() {
  uint i = gl_GlobalInvocationID.y * 4 + gl_GlobalInvocationID.x;
  if (i < data.length()) data[i] = (data[i] >> shift) % divisor + bias;
  if (i == 0) { lengths[0] = data.length(); lengths[1] = empty.length() + absent[0]; }
})");
  using enum Argument::Form;
  const auto array = [](uint32_t argument, uint32_t offset) {
    return Parameter{.type = Type::U32, .is_array = true, .argument = argument, .offset = offset};
  };
  program.interface = {.arguments = {{Value, 8},
                                     {Uniform, 4, 2, 1},
                                     {Storage, 4, 0, 3},
                                     {Storage},
                                     {Storage, 0, 0, 1},
                                     {Storage, 0, 0, 2}},
                       .parameters = {{.offset = 4},
                                      {.argument = 1},
                                      {.argument = 2},
                                      array(2, 4),
                                      array(3, 0),
                                      array(4, 0),
                                      array(5, 0)}};
  const auto launcher = load(program);
  Launch launch{.values = {1000, 2, 3}, .block = {4, 1, 1}};
  for (const uint32_t count : {5, 4001, 0, 7}) {
    const std::vector<uint32_t> before = fill_array(*launcher, 3, count);
    launch.arrays = {{3, 4 * count, true, true}, {4, 8, false, true}, {5, 0}};
    launch.grid = {1, count / 4 + 1, 1};
    ASSERT_FALSE(launcher->launch(launch, {}));
    EXPECT_THAT(read_array(*launcher, 4, 2), testing::ElementsAre(count, 0));
    const std::vector<uint32_t> after = read_array(*launcher, 3, count);
    for (size_t i = 0; i < count; ++i) ASSERT_EQ(after[i], (before[i] >> 2) % 1000 + 3) << i;
  }
  launch.grid = {1, UINT32_MAX, 1};
  EXPECT_EQ(launcher->launch(launch, {}).value().reason, Stop::Reason::Skipped);
}

TEST_F(VulkanLaunch, RefusesACapabilityThatIsNotOfTheOperands) {
  const Program program = program_of(R"(#extension GL_NV_shader_sm_builtins : require
layout(binding = 0) buffer Out { uint result; };
void main() { result = gl_SMIDNV; })");
  EXPECT_THAT([&] { load(program); },
              testing::ThrowsMessage<Unavailable>(testing::HasSubstr("pick another --device")));
}

TEST_F(VulkanLaunch, NamesWhatAWeakerDeviceLacks) {
  const auto module = [&](const char* target) {
    return read_file(program_of(R"(
layout(local_size_x = 64) in;
layout(binding = 0) buffer Out { uint result; };
void main() { result = uint(double(result) / 3.0lf); })",
                                target)
                         .artefact);
  };
  VulkanFeatures device;
  EXPECT_EQ(unmet_need(module("vulkan1.2"), device), "the capability Float64");
  device.core.features.shaderFloat64 = VK_TRUE;
  EXPECT_EQ(unmet_need(module("vulkan1.2"), device), std::nullopt);
  EXPECT_EQ(unmet_need(module("vulkan1.3"), device), "SPIR-V 1.6");
  device.general.properties.apiVersion = VK_API_VERSION_1_3;
  EXPECT_EQ(unmet_need(module("vulkan1.3"), device), "the feature maintenance4, for LocalSizeId");
}

TEST_F(VulkanLaunch, IsWatchedByTheValidationLayers) {
  Program program = program_of("void main() {}");
  // Two buffers at one binding.
  program.interface.arguments.assign(2, {Argument::Form::Storage});
  // The layers may refuse the call, or let it through.
  try {
    load(program);
  } catch (const Unavailable& error) {
    EXPECT_THAT(error.what(), testing::HasSubstr("laying out bindings"));
  }
  EXPECT_THAT(kVulkanValidation->take_errors(), testing::HasSubstr("VUID-"))
      << "install them with tools/setup --tests";
}

}  // namespace
}  // namespace modcheck
