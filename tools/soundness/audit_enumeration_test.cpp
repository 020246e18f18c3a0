// Audits random shaders, and runs each on every input that its assumption allows.
// `--gtest_random_seed=N` picks other shaders.
#include <set>

#include "tools/cli/sandbox_test.h"
#include "tools/soundness/shader_programs_test.h"

namespace modcheck {
namespace {

using random_glsl::Machine;
using random_glsl::Statement;

constexpr uint32_t kShaders = 64;
constexpr auto kAssumption = "n < 4 and p < 4 and cells < 3";

struct RandomShader {
  explicit RandomShader(uint32_t seed) {
    random_glsl::Generator generator(seed, true);
    const Statement helper = generator.function("helper", 2);
    body = generator.function("body", 4);
    text = fmt::format(R"(#version 450
layout(local_size_x = 1) in;
layout(binding = 0) buffer Work {{ readonly uint n; uint cells[{}]; }};
layout(binding = 1) writeonly buffer Out {{ uint result; }};
layout(push_constant) uniform Push {{ uint p; }};
uint g = 1u;
{}{}void main() {{ result = body(n, p); }}
)",
                       seed % 2 == 0 ? "4" : "", helper.text, body.text);
  }

  std::optional<int> fault(Machine machine) const {
    machine.global = 1;
    body.run(machine);
    return machine.fault;
  }

  std::set<int> reachable_divisions() const {
    std::set<int> lines;
    for (uint32_t i = 0; i < 4 * 4 * 81; ++i) {
      const uint32_t c = i / 16;
      const Machine start{{i % 4, i / 4 % 4}, {c % 3, c / 3 % 3, c / 9 % 3, c / 27}};
      if (const std::optional<int> line = fault(start)) lines.insert(*line);
    }
    return lines;
  }

  Statement body;
  std::string text;
};

int line_of(const nlohmann::json& site) {
  const std::string location = site.at("location");
  return std::stoi(location.substr(location.find(':') + 1));
}

/// The values that a witness shows, and zeros elsewhere.
Machine machine_of(const nlohmann::json& inputs) {
  const auto value = [&](const std::string& name, uint32_t otherwise) -> uint32_t {
    return inputs.contains(name) ? std::stoul(inputs.at(name).get<std::string>()) : otherwise;
  };
  Machine machine{{value("n", 0), value("p", 0)}};
  for (size_t i = 0; i < machine.cells.size(); ++i) {
    machine.cells[i] = value(fmt::format("cells_{}", i),
                             value(fmt::format("cells[{}]", i), value("cells[others]", 0)));
  }
  return machine;
}

TEST(AuditEnumeration, NoSafeSiteIsReachedAndEveryWitnessFails) {
  const Sandbox sandbox;
  std::map<std::string, RandomShader> shaders;
  for (uint32_t i = 0; i < kShaders; ++i) {
    const uint32_t seed = GTEST_FLAG_GET(random_seed) * kShaders + i;
    const std::string name = fmt::format("shaders/{}.comp", seed);
    sandbox.write(name, shaders.try_emplace(name, seed).first->second.text);
  }
  const Outcome outcome = sandbox.modcheck({"audit", "shaders", "--assume", kAssumption, "--json"});
  ASSERT_THAT(outcome, ExitsWith(1));
  ASSERT_EQ(outcome.results().size(), kShaders);

  std::map<std::string, uint32_t> statuses;
  for (const nlohmann::json& result : outcome.results()) {
    const RandomShader& shader = shaders.at(result.at("target"));
    SCOPED_TRACE(shader.text);
    ASSERT_NE(result.at("verdict"), "error") << result;
    std::set<int> unreported = shader.reachable_divisions();
    for (const nlohmann::json& site : result.value("sites", nlohmann::json::array())) {
      ++statuses[site.at("status")];
      if (site.at("status") != "safe") unreported.erase(line_of(site));
    }
    EXPECT_THAT(unreported, testing::IsEmpty());
    // An earlier division may end the run first.
    for (const nlohmann::json& finding : result.at("findings"))
      EXPECT_TRUE(shader.fault(machine_of(finding.at("inputs")))) << finding;
  }
  EXPECT_GE(statuses["safe"], kShaders);
  EXPECT_GE(statuses["reachable"], kShaders / 4);
}

}  // namespace
}  // namespace modcheck
