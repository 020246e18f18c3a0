// Adds one thing at a time to a module that is proved, and that modcheck must then not pass over.
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

struct Addition {
  const char* after;
  const char* text;
  const char* shown;
};

TEST(ShaderFeatures, OneThatIsOnNoListBlocksEveryProof) {
  const Sandbox sandbox;
  const std::string module = replace_all(
      read_file(source_path("targets/front/spirv/cases/signless.spvasm")), "OpSRem", "OpUMod");
  const auto outcomes = [&](const std::string& text) {
    sandbox.write("kernel.spvasm", text);
    return std::array{sandbox.modcheck({"audit", "kernel.spvasm"}),
                      sandbox.modcheck({"check", "kernel.spvasm", "--type", "u32", "--divisor", "7",
                                        "--device", "none", "--time", "0.3"})};
  };
  EXPECT_THAT(outcomes(module), testing::Each(ExitsWith(0)));
  for (const auto& [after, text, shown] : std::initializer_list<Addition>{
           {"OpCapability Shader\n", "OpCapability Geometry\n", "OpCapability Geometry"},
           {"OpCapability Shader\n", "OpExtension \"SPV_NEW_thing\"\n", "SPV_NEW_thing"},
           {"OpCapability Shader\n", "%cl = OpExtInstImport \"OpenCL.std\"\n", "OpenCL.std"},
           {"OpDecorate %out Binding 1\n", "OpDecorate %r Uniform\n", "Uniform"},
           {"OpDecorate %out Binding 1\n",
            "OpDecorate %group RelaxedPrecision\n%group = OpDecorationGroup\n"
            "OpGroupDecorate %group %r\n",
            "OpDecorationGroup"}}) {
    for (const Outcome& outcome : outcomes(replace_all(module, after, std::string(after) + text))) {
      EXPECT_THAT(outcome, ExitsWith(3));
      EXPECT_THAT(outcome.out, testing::HasSubstr(shown));
    }
  }
}

}  // namespace
}  // namespace modcheck
