// The precision verdict on what a real OpenCL driver returns under its build options.
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

TEST(ShaderPrecision, DoesNotBlameADriverThatWasAllowedToFlush) {
  const Sandbox sandbox;
  sandbox.write("f.cl", "float f(float a, float b) { return fmod(a + a, b + b) * 0.5f; }\n");
  const Outcome outcome = sandbox.modcheck({"check", "f.cl", "--op", "truncmod", "--assume",
                                            "0 < a < 1e-39 and 1 < b < 2", "--device", "opencl",
                                            "--json", "--", "-cl-denorms-are-zero"});
  ASSERT_THAT(outcome, ExitsWith(1));
  const nlohmann::json result = outcome.result();
  for (const nlohmann::json& finding : result.at("findings"))
    EXPECT_EQ(finding.value("precision", ""), "permitted") << finding;
}

}  // namespace
}  // namespace modcheck
