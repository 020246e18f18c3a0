// The commands that print something, and judge nothing.

#include <fmt/format.h>

#include "fuzz/check/versions.h"
#include "fuzz/worker/worker_process.h"
#include "oracle/errors.h"
#include "oracle/judge.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/catalog/catalog.h"
#include "targets/front/python/python_source.h"
#include "tools/cli/commands.h"
#include "tools/cli/publish.h"
#include "tools/cli/requests.h"
#include "tools/report/escaping.h"
#include "tools/report/json_report.h"
#include "tools/report/text_report.h"

namespace modcheck {
namespace {

Type only_type(const Arguments& arguments) {
  const std::vector<Type> types = common_request(arguments).types;
  if (types.size() != 1) throw InputError("give one type, as in --type i32");
  return types[0];
}

}  // namespace

int run_oracle(const Arguments& arguments) {
  std::vector<std::string> operands = arguments.operands;
  std::ranges::copy(arguments.trailing, std::back_inserter(operands));
  if (operands.size() != 2)
    throw InputError("give two operands, as in: modcheck oracle --type i32 -- -7 3");
  Contract contract = common_request(arguments).contract;
  contract.type = only_type(arguments);
  require_exists(contract.op, contract.type);
  const std::optional<Bits> value = Judge(contract).expected(
      {parse_value(contract.type, operands[0]), parse_value(contract.type, operands[1])});
  if (!value) {
    throw InputError(
        "a zero divisor and the quotient INT_MIN / -1 have no right value: "
        "--exceptional numpy prints NumPy's");
  }
  print(format_value(contract.type, *value) + "\n");
  return kPassed;
}

int run_emit(const Arguments& arguments) {
  if (arguments.has("adapter")) {
    print(adapter_source(arguments.text("adapter")));
    return kPassed;
  }
  if (!arguments.has("lang")) throw InputError("give a language, as in --lang cuda");
  print(emit(common_request(arguments).contract.op, only_type(arguments),
             parse<Language>(arguments.text("lang"))));
  return kPassed;
}

int run_devices(const Arguments& arguments) {
  const std::vector<Device> devices =
      WorkerProcess().ask({.verb = Command::Verb::ListDevices}).devices;
  std::string text;
  std::map<std::string, int> counts;
  for (const Device& device : devices) {
    text += fmt::format("{:10}{} ({})\n{:10}{}\n{:10}{}\n",
                        fmt::format("{}:{}", device.backend, counts[device.backend]++), device.name,
                        device.is_gpu ? "GPU" : "CPU", "", device.driver, "",
                        join(device.capabilities, ", "));
  }
  print(arguments.has("json") ? json_devices(devices) : text);
  return kPassed;
}

std::string version_text() {
  const std::vector<NamedValue> versions = tool_versions();
  return fmt::format("modcheck {} (LLVM {}, Z3 {})", versions[0].value, versions[1].value,
                     versions[2].value);
}

int report_failure(const Arguments& arguments, const std::exception_ptr& error) {
  Result result{.target = join(arguments.operands, " ")};
  attempt(result, false, [&] { std::rethrow_exception(error); });
  if (arguments.has("json")) std::fputs(json_report({result}).c_str(), stdout);
  fmt::print(stderr, "modcheck: {}\n", printable(result.reason));
  return exit_code({result});
}

}  // namespace modcheck
