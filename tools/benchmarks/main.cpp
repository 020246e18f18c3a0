#include <CLI/CLI.hpp>

#include "oracle/errors.h"
#include "tools/benchmarks/bench.h"

namespace modcheck {

std::string peer(std::string_view name) {
  return fmt::format("{}/tools/benchmarks/peers/{}", MODCHECK_SOURCE_DIR, name);
}

std::string output_of(const Words& command) {
  const ToolResult result = run_tool(command);
  if (!result.succeeded) throw Unavailable(command[0] + " failed:\n" + result.output);
  return result.output;
}

nlohmann::json result_of(Words words) {
  words.insert(words.begin() + 1, "--json");
  words.insert(words.begin(), beside_executable("modcheck"));
  return nlohmann::json::parse(run_tool(words).output).at("results").at(0);
}

void print_row(std::string_view what, std::string_view ours, std::string_view theirs,
               double ratio) {
  fmt::print("{:44}{:>28}{:>32}{:>10}\n", what, ours, theirs,
             ratio > 0 ? fmt::format("{:.2f}x", ratio) : "");
  std::fflush(stdout);
}

namespace {

int run(int argc, char** argv) {
  const std::vector<std::pair<std::string, void (*)(uint64_t)>> sections{
      {"commands", bench_commands}, {"oracle", bench_oracle}, {"sweep", bench_sweep},
      {"fuzz", bench_fuzz},         {"faults", bench_faults}, {"proofs", bench_proofs},
      {"devices", bench_devices}};
  CLI::App app("Runs modcheck and its peers on the same work.");
  Words chosen;
  uint64_t seed = 3;
  app.add_option("SECTION", chosen)->check(CLI::IsMember(sections));
  app.add_option("--seed", seed);
  CLI11_PARSE(app, argc, argv);
  fmt::print("{:44}{:>28}{:>32}{:>10}\n", "", "modcheck", "peer", "ratio");
  for (const auto& [name, bench] : sections) {
    if (chosen.empty() || std::ranges::contains(chosen, name)) bench(seed);
  }
  return 0;
}

}  // namespace

}  // namespace modcheck

int main(int argc, char** argv) {
  try {
    return modcheck::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << "\n";
    return 2;
  }
}
