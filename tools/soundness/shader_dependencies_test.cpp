// The gate may answer from its cache only while glslang would read the same files.
#include <fmt/format.h>

#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

using testing::HasSubstr;

constexpr auto kFunction = "#include \"step.h\"\nuint f(uint a, uint b) { return a % b + STEP; }\n";
constexpr auto kShader = R"(#version 450
#include "step.h"
layout(local_size_x = 1) in;
layout(binding = 0) buffer Out { uint x; };
void main() { x = x / (x | 1u - STEP); }
)";

class ShaderCache : public testing::TestWithParam<std::tuple<bool, const char*>>, public Sandbox {};

TEST_P(ShaderCache, NoticesAHeaderThatChangesOrIsShadowed) {
  const auto [is_audit, flag] = GetParam();
  const std::string source = is_audit ? "src/shader.comp" : "src/mod.glsl";
  write(source, is_audit ? kShader : kFunction);
  write("first/unused.h", "");
  write("second #$dir/step.h", "#define STEP 0u\n");
  write("modcheck.toml",
        fmt::format("[[{}]]\nsource = '{}'\nflags = ['{}', '-Ifirst', '-Isecond #$dir']\n",
                    is_audit ? "shader" : "target", source, flag));
  for (const char* header : {"second #$dir/step.h", "first/step.h", "src/step.h"}) {
    SCOPED_TRACE(header);
    EXPECT_THAT(modcheck({"gate"}), ExitsWith(0));
    EXPECT_THAT(modcheck({"gate"}).out, HasSubstr("(cached)"));
    write(header, "#define STEP 1u\n");
    EXPECT_THAT(modcheck({"gate"}), ExitsWith(1));
    write(header, "#define STEP 0u\n");
  }
}

INSTANTIATE_TEST_SUITE_P(DebugFlags, ShaderCache,
                         testing::Combine(testing::Bool(), testing::Values("-g0", "-gVS")));

TEST(ShaderIncludes, AreNotLookedForBesideModchecksOwnCopy) {
  const Sandbox sandbox;
  sandbox.write("tmp/step.h", "#define STEP 0u\n");
  sandbox.write("step.h", "#define STEP 1u\n");
  sandbox.write("a/b/mod.glsl", replace_all(kFunction, "step.h", "../../step.h"));
  EXPECT_THAT(sandbox.execute({"env", "TMPDIR=" + (sandbox.path() / "tmp").string(), "modcheck",
                               "check", "a/b/mod.glsl", "--device", "none"}),
              ExitsWith(1));
}

}  // namespace
}  // namespace modcheck
