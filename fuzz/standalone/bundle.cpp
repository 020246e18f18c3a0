#include "fuzz/standalone/bundle.h"

#include <fmt/format.h>

#include "fuzz/worker/protocol.h"
#include "oracle/files.h"
#include "targets/process/child.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

constexpr auto kPlans = "plans";

fs::path folder_of(const fs::path& program) { return program.string() + ".targets"; }

template <class Visit>
void for_each_program(Plan& plan, Visit visit) {
  for (std::optional<Program>* program :
       {&plan.target.subject, &plan.target.monitor, &plan.target.traced}) {
    if (*program) visit(**program);
  }
}

}  // namespace

void write_bundle(std::vector<Plan> plans, const fs::path& program) {
  for (size_t i = 0; i < plans.size(); ++i) {
    for_each_program(plans[i], [&](Program& part) {
      const std::string name = fmt::format("{}-{}", i, fs::path(part.artefact).filename().string());
      write_file(folder_of(program) / name, read_file(part.artefact));
      part.artefact = name;
    });
  }
  write_file(folder_of(program) / kPlans, encode(plans));
  fs::copy_file(beside_executable("modcheck-fuzzer"), program,
                fs::copy_options::overwrite_existing);
}

std::vector<Plan> read_bundle(const fs::path& program) {
  auto plans = decode<std::vector<Plan>>(read_file(folder_of(program) / kPlans));
  for (Plan& plan : plans) {
    for_each_program(plan,
                     [&](Program& part) { part.artefact = folder_of(program) / part.artefact; });
  }
  return plans;
}

}  // namespace modcheck
