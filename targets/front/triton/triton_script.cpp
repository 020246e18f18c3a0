#include "targets/front/triton/triton_script.h"

#include <fmt/format.h>
#include <llvm/Support/FormatVariadic.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"

namespace modcheck {

namespace {

constexpr char kTritonCompiling[] = {
#embed "targets/front/triton/script/compiling.py"
    , 0};
constexpr char kTritonConstexprs[] = {
#embed "targets/front/triton/script/constexprs.py"
    , 0};
constexpr char kTritonLaunches[] = {
#embed "targets/front/triton/script/launches.py"
    , 0};
constexpr char kTritonLoading[] = {
#embed "targets/front/triton/script/loading.py"
    , 0};
constexpr char kTritonMain[] = {
#embed "targets/front/triton/script/main.py"
    , 0};
constexpr char kTritonPointers[] = {
#embed "targets/front/triton/script/pointers.py"
    , 0};
constexpr char kTritonSyntax[] = {
#embed "targets/front/triton/script/syntax.py"
    , 0};

void write_triton_script(const std::filesystem::path& package) {
  const std::map<std::string, const char*> modules{
      {"compiling.py", kTritonCompiling}, {"constexprs.py", kTritonConstexprs},
      {"launches.py", kTritonLaunches},   {"loading.py", kTritonLoading},
      {"main.py", kTritonMain},           {"pointers.py", kTritonPointers},
      {"syntax.py", kTritonSyntax}};
  for (const auto& [name, text] : modules) write_file(package / name, text);
}

/// JSON has no room for any other text.
std::string checked_utf8(std::string text) {
  if (!llvm::json::isUTF8(text))
    throw InputError(fmt::format("{:?} is not UTF-8: rename it", text));
  return text;
}

}  // namespace

std::pair<std::string, std::string> split_setting(const std::string& setting) {
  const auto [name, value] = llvm::StringRef(setting).split('=');
  return {name.trim().str(), value.trim().str()};
}

llvm::json::Object ask_triton(const SourceRequest& request, llvm::json::Object question,
                              const std::filesystem::path& folder) {
  llvm::json::Object constants;
  for (const std::string& constant : request.constants) {
    const auto [name, value] = split_setting(checked_utf8(constant));
    constants[name] = value;
  }
  llvm::json::Array flags;
  for (const std::string& flag : request.flags) flags.emplace_back(checked_utf8(flag));
  question["path"] = checked_utf8(std::filesystem::absolute(request.path).lexically_normal());
  question["constants"] = std::move(constants);
  question["flags"] = std::move(flags);
  question.try_emplace("function", checked_utf8(request.function));
  write_file(folder / "question.json",
             llvm::formatv("{0}", llvm::json::Value(std::move(question))).str());
  write_triton_script(folder / "modcheck_triton");

  const std::string python = request.python.empty() ? "python3" : request.python;
  // The current folder is left off the path, where a file could hide a module of Python's.
  constexpr auto kStart =
      "import sys; sys.path = [sys.argv[1], *filter(None, sys.path)]; "
      "from modcheck_triton.main import main; main(sys.argv[1])";
  const ToolResult run = run_tool({python, "-B", "-c", kStart, folder});
  const std::filesystem::path file = folder / "answer.json";
  auto answer = llvm::json::parse(std::filesystem::exists(file) ? read_file(file) : "");
  if (!answer) {
    llvm::consumeError(answer.takeError());
    throw Unavailable(fmt::format("{} failed on {}, which needs Triton 3.3 or later:\n{}", python,
                                  request.path, trim(run.output)));
  }
  llvm::json::Object& fields = *answer->getAsObject();
  if (const auto error = fields.getString("error")) throw InputError(error->str());
  if (const auto error = fields.getString("unsupported")) throw UnsupportedType(error->str());
  return std::move(fields);
}

}  // namespace modcheck
