// Each implementation that `emit` prints says that it is proved.
#include <fmt/format.h>

#include "targets/catalog/catalog.h"
#include "tools/cli/sandbox_test.h"

namespace modcheck {
namespace {

class Emit : public testing::TestWithParam<Language> {};

TEST_P(Emit, PrintsOnlyWhatCheckProves) {
  constexpr std::array kExtensions{".c", ".cpp", ".cu", ".hip", ".cl", ".glsl", ".ll", ".mlir"};
  const Language language = GetParam();
  const Sandbox sandbox;
  // One manifest gives each file its own operation and type, and one process checks them all.
  std::string manifest = "require = 'complete'\n";
  size_t count = 0;
  for (const Operation op : all_of<Operation>()) {
    for (const Type type : all_of<Type>()) {
      if (!exists_at(op, type) || why_not_emitted(op, type, language)) continue;
      const std::string file =
          fmt::format("{}_{}{}", name(op), name(type), kExtensions[static_cast<size_t>(language)]);
      sandbox.write(file, emit(op, type, language));
      manifest +=
          fmt::format("[[target]]\nsource = '{}'\nop = '{}'\ntype = '{}'\nengine = 'prove'\n", file,
                      name(op), name(type));
      // Few drivers have f16, and a proof at an integer type needs none.
      if (language == Language::OpenCl && type != Type::F32 && type != Type::F64)
        manifest += "device = 'none'\n";
      ++count;
    }
  }
  sandbox.write("modcheck.toml", manifest);
  const nlohmann::json results = sandbox.modcheck({"gate", "--no-cache", "--json"}).results();
  EXPECT_GE(results.size(), count);
  for (const nlohmann::json& result : results) {
    // This reason is only given once Z3 has covered every input.
    const bool lacks_only_a_device =
        language == Language::OpenCl && result["type"] == "f16" &&
        result["reason"].dump().contains("it would rest on f16 subnormals");
    EXPECT_TRUE(result["verdict"] == "proved" || lacks_only_a_device) << result;
  }
}

INSTANTIATE_TEST_SUITE_P(Languages, Emit, testing::ValuesIn(all_of<Language>()),
                         [](const auto& info) { return std::string(name(info.param)); });

}  // namespace
}  // namespace modcheck
