#include "targets/front/library/library_source.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

/// A C++ symbol tells its operands' type. A C symbol fits any.
Function describe(const std::string& demangled, const std::string& file) {
  Function function{.name = demangled,
                    .signature = demangled,
                    .location = {file},
                    .shape = Function::Shape::Scalar};
  const size_t bracket = demangled.rfind('(');
  if (bracket == std::string::npos) return function;
  function.name = demangled.substr(0, std::min(bracket, demangled.find('<')));
  function.name.erase(0, function.name.rfind(' ') + 1);
  function.shape = Function::Shape::Other;
  const std::string operands = replace_all(
      replace_all(replace_all(demangled.substr(bracket), " const", ""), "unsigned int", "unsigned"),
      "long long", "long");
  for (const Type type : all_of<Type>()) {
    const std::string_view own = spelling(type, Language::Cxx);
    const bool is_array = operands.starts_with(fmt::format("({0}*, {0}*, {0}*, ", own));
    if (!is_array && operands != fmt::format("({0}, {0})", own)) continue;
    function.shape = is_array ? Function::Shape::Array : Function::Shape::Scalar;
    function.type = type;
  }
  return function;
}

class LibrarySource : public Source {
 public:
  explicit LibrarySource(const SourceRequest& request)
      : path_(std::filesystem::absolute(request.path)) {
    const auto listing = [&](const char* style) {
      const ToolResult result = run_tool(
          {llvm_tool("llvm-nm"), "--dynamic", "--defined-only", "--no-sort", style, path_});
      if (!result.succeeded)
        throw InputError(
            fmt::format("{} is not a shared library:\n{}", request.path, trim(result.output)));
      return split_lines(result.output);
    };
    const std::vector<std::string> raw = listing("--no-demangle");
    const std::vector<std::string> readable = listing("--demangle");
    for (size_t i = 0; i < std::min(raw.size(), readable.size()); ++i) {
      // A line is an address, a letter for the kind, and a name with any version after an @.
      const size_t kind = raw[i].find(' ') + 1;
      if (kind + 2 >= raw[i].size() ||
          std::string_view("TWi").find(raw[i][kind]) == std::string_view::npos)
        continue;
      const auto symbol = [&](const std::string& line) {
        return line.substr(kind + 2, line.find('@') - kind - 2);
      };
      const Function function = describe(symbol(readable[i]), request.path);
      if (symbols_.emplace(function.signature, symbol(raw[i])).second)
        functions_.push_back(function);
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }

  Target build(const Function& function, const Contract& /*contract*/,
               const std::filesystem::path& /*folder*/) const override {
    const Program::Form form = !function.type ? Program::Form::ScalarOrArray
                               : function.shape == Function::Shape::Array ? Program::Form::Array
                                                                          : Program::Form::Scalar;
    return {.language = Language::Cxx,
            .location = function.location,
            .subject = Program{.backend = "cpu",
                               .artefact = path_,
                               .entry = symbols_.at(function.signature),
                               .form = form},
            .why_no_formula = "a library is a black box",
            .assumes = {"the library keeps no state, and its function returns its operands' type"},
            .dependencies = {.files = loaded_files(), .is_complete = false}};
  }

 private:
  /// Itself, and the user's libraries that it needs.
  std::set<std::string> loaded_files() const {
    std::set<std::string> files{path_};
    for (const std::string& line : split_lines(run_tool({"ldd", path_}).output)) {
      const size_t begin = line.find(" => /");
      if (begin == std::string::npos) continue;
      const std::string file = line.substr(begin + 4, line.rfind(" (") - begin - 4);
      if (!is_installed(file)) files.insert(file);
    }
    return files;
  }

  std::string path_;
  std::vector<Function> functions_;
  std::map<std::string, std::string> symbols_;
};

}  // namespace

std::unique_ptr<Source> open_library(const SourceRequest& request,
                                     const std::filesystem::path& /*folder*/) {
  return std::make_unique<LibrarySource>(request);
}

}  // namespace modcheck
