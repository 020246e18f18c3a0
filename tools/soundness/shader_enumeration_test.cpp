// Has the prover alone check random GLSL functions, and runs each on every pair that its assumption
// allows. `--gtest_random_seed=N` picks other functions.
#include "tools/cli/sandbox_test.h"
#include "tools/soundness/shader_programs_test.h"

namespace modcheck {
namespace {

using random_glsl::Machine;
using random_glsl::Statement;

constexpr uint32_t kShaderFunctions = 15;
constexpr uint32_t kLimit = 12;

/// What becomes of `a % b` at the pairs where a random function has a certain value.
enum class Trap : uint8_t { NeverSprung, RarelySprung, DividesByZero };

/// `a % b`, unless a random function of the pair divides by zero or gives `trigger`.
struct RandomFunction {
  explicit RandomFunction(uint32_t seed) {
    random_glsl::Generator generator(seed, false);
    const Statement helper = generator.function("helper", 2);
    body = generator.function("body", 4);
    text = helper.text + body.text;
    for (uint32_t a = 0; a < kLimit; ++a) {
      for (uint32_t b = 1; b < kLimit; ++b) {
        const std::optional<uint32_t> result = value(a, b);
        divides_by_zero = divides_by_zero || !result;
        if (result) ++counts[*result];
      }
    }
  }

  std::optional<uint32_t> value(uint32_t a, uint32_t b) const {
    Machine machine{{a, b}};
    body.run(machine);
    return machine.fault ? std::nullopt : std::optional(machine.variables[2]);
  }

  uint32_t trigger(Trap trap) const {
    if (trap == Trap::RarelySprung)
      return std::ranges::min_element(counts, {}, [](auto count) { return count.second; })->first;
    uint32_t absent = 0;
    while (counts.contains(absent)) ++absent;
    return absent;
  }

  Statement body;
  std::string text;
  /// How often each value comes out.
  std::map<uint32_t, int> counts;
  bool divides_by_zero = false;
};

TEST(ShaderEnumeration, CheckProvesExactlyTheFunctionsThatAreRight) {
  const Sandbox sandbox;
  std::mt19937 seeds(GTEST_FLAG_GET(random_seed));
  for (uint32_t i = 0; i < kShaderFunctions; ++i) {
    const auto trap = static_cast<Trap>(i % 3);
    RandomFunction function(seeds());
    while (function.divides_by_zero != (trap == Trap::DividesByZero) || function.counts.size() < 4)
      function = RandomFunction(seeds());
    const uint32_t trigger = function.trigger(trap);
    const std::string text =
        fmt::format("{}uint f(uint a, uint b) {{ return a % b + uint(body(a, b) == {}u); }}\n",
                    function.text, trigger);
    SCOPED_TRACE(text);
    sandbox.write("f.glsl", text);
    const Outcome outcome = sandbox.modcheck(
        {"check", "f.glsl", "--fn", "f", "--assume", fmt::format("a < {0} and b < {0}", kLimit),
         "--engine", "prove", "--device", "none", "--time", "60", "--json"});
    const nlohmann::json result = outcome.result();
    EXPECT_EQ(result.at("verdict"), trap == Trap::NeverSprung ? "proved" : "refuted") << outcome;
    for (const nlohmann::json& finding : result.at("findings")) {
      const auto input = [&](const char* name) {
        return std::stoul(finding.at("inputs").at(name).get<std::string>());
      };
      EXPECT_EQ(function.value(input("a"), input("b")),
                finding.at("kind") == "undefined" ? std::nullopt : std::optional(trigger))
          << finding;
    }
  }
}

}  // namespace
}  // namespace modcheck
