#include "targets/front/python/python_source.h"

#include <fmt/format.h>

#include <regex>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/run/python/python_text.h"

namespace modcheck {

namespace {

constexpr char kNumPy[] = {
#embed "targets/front/python/adapters/numpy_adapter.py"
    , 0};
constexpr char kTorch[] = {
#embed "targets/front/python/adapters/torch_adapter.py"
    , 0};
constexpr char kJax[] = {
#embed "targets/front/python/adapters/jax_adapter.py"
    , 0};
constexpr char kNumba[] = {
#embed "targets/front/python/adapters/numba_adapter.py"
    , 0};
constexpr char kTvm[] = {
#embed "targets/front/python/adapters/tvm_adapter.py"
    , 0};
constexpr char kOnnx[] = {
#embed "targets/front/python/adapters/onnx_adapter.py"
    , 0};
constexpr std::array kAdapterNames{"numpy", "torch", "jax", "numba", "tvm", "onnx"};
constexpr std::array kAdapters{kNumPy, kTorch, kJax, kNumba, kTvm, kOnnx};

/// The function that is named for the operation, or else the only one.
std::string function_in(const std::string& text, const SourceRequest& request, Operation op) {
  static const std::regex kDefinition(R"(^(?:def ([a-zA-Z]\w*)\(|([a-z]\w*) = ))");
  std::vector<std::string> defined;
  std::vector<std::string> assigned;
  for (const std::string& line : split_lines(text)) {
    const std::string start = line.substr(0, 200);
    std::smatch match;
    if (std::regex_search(start, match, kDefinition))
      (match[1].matched ? defined : assigned).push_back(match.str(1) + match.str(2));
  }
  std::vector<std::string> all = defined;
  std::ranges::copy(assigned, std::back_inserter(all));
  if (std::ranges::contains(all, name(op))) return std::string(name(op));
  const auto is_operation = [](const std::string& word) {
    return std::ranges::contains(Names<Operation>::kNames, word);
  };
  if (all.size() == 1 || (defined.size() == 1 && std::ranges::none_of(all, is_operation)))
    return all[0];
  throw InputError(
      fmt::format("{} has no function named {}: change --op, or pick one with --fn. It has: {}",
                  request.path, name(op), all.empty() ? "none" : join(all, ", ")));
}

/// A few lines that define much the same `function`, for a bug report. Empty if there are none.
std::string brief_form(std::string_view framework, const std::string& callee,
                       const Contract& contract) {
  if (framework == "torch")
    return fmt::format(
        "import torch\nfunction = lambda a, b: {}(torch.tensor(a), torch.tensor(b))\n", callee);
  if (framework == "jax")
    return fmt::format(
        "import jax, jax.numpy as jnp\njax.config.update(\"jax_enable_x64\", True)\nfunction = "
        "jax.jit({})\n",
        callee);
  if (framework != "onnx") return {};
  const std::string element = contract.type == Type::F32   ? "float"
                              : contract.type == Type::F64 ? "double"
                                                           : numpy_name(contract.type);
  return fmt::format(R"(import onnx.parser, onnxruntime.backend
model = onnx.parser.parse_model("""<ir_version: 7, opset_import: ["" : 14]>
  g ({0}[n] a, {0}[n] b) => ({0}[n] out) {{ out = {1}(a, b) }}""")
function = lambda a, b: onnxruntime.backend.prepare(model).run([a, b])[0]
)",
                     element,
                     contract.op == Operation::FloorMod   ? "Mod"
                     : contract.op == Operation::TruncMod ? "Mod<fmod = 1>"
                                                          : "Div");
}

class PythonSource : public Source {
 public:
  explicit PythonSource(SourceRequest request) : request_(std::move(request)) {
    static const std::regex kDottedName(R"([^\s.:]+([.:][^\s.:]+)+)");
    const std::string name = request_.path.substr(request_.path.find(':') + 1);
    if (request_.path.starts_with("adapter:")) {
      text_ = adapter_source(name);
    } else if (!request_.path.starts_with("py:")) {
      text_ = join(split_lines(read_file(request_.path)), "\n") + "\n";
    } else if (name.size() < 1000 && std::regex_match(name, kDottedName)) {
      // A framework's own functions take its own tensors.
      const std::string framework = name.substr(0, name.find_first_of(".:"));
      const bool needs_wrapping = framework == "torch" || framework == "jax";
      const std::string_view adapter = needs_wrapping ? adapter_source(framework) : "";
      text_ =
          fmt::format("{}\nimport pkgutil\n\n", adapter.substr(0, adapter.find("\n\nfloormod = ")));
      expression_ = fmt::format(fmt::runtime(needs_wrapping ? "wrap(pkgutil.resolve_name({}))"
                                                            : "pkgutil.resolve_name({})"),
                                python_string(name));
    } else {
      throw InputError(request_.path + " is not py:MODULE.FUNCTION, as py:numpy.remainder is");
    }
    functions_.push_back({.name = request_.function,
                          .signature = "a Python function",
                          .location = {request_.path},
                          .shape = Function::Shape::Array});
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "python"; }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& folder) const override {
    std::string text;
    std::vector<std::string> words;
    std::ranges::transform(request_.flags, std::back_inserter(words), python_string);
    if (!words.empty()) text = fmt::format("import sys; sys.argv[1:] = [{}]; ", join(words, ", "));
    text += fmt::format("{}function = {}\n", text_,
                        !expression_.empty()    ? expression_
                        : function.name.empty() ? function_in(text_, request_, contract.op)
                                                : function.name);
    write_file(folder / "target.py", text);
    const std::string origin =
        request_.is_file() ? std::filesystem::absolute(request_.path) : folder / "target.py";
    return {.location = function.location,
            .subject = Program{.backend = "python",
                               .artefact = folder / "target.py",
                               .entry = origin,
                               .flags = {request_.python.empty() ? "python3" : request_.python,
                                         brief(contract)}},
            .why_no_formula = "Python code is a black box"};
  }

 private:
  std::string brief(const Contract& contract) const {
    const std::string target = request_.path.substr(request_.path.find(':') + 1);
    if (request_.is_file() || !request_.flags.empty() || !request_.function.empty()) return {};
    if (request_.path.starts_with("py:")) {
      const std::string own = brief_form(target.substr(0, target.find('.')), target, contract);
      return own.empty() ? fmt::format("import {}\nfunction = {}\n",
                                       target.substr(0, target.rfind('.')), target)
                         : own;
    }
    std::smatch wrapped;
    std::regex_search(text_, wrapped,
                      std::regex(fmt::format(R"(\n{} = wrap\(([\w.]+)\))", name(contract.op))));
    return wrapped.empty() && target != "onnx" ? "" : brief_form(target, wrapped.str(1), contract);
  }

  SourceRequest request_;
  std::string text_;
  /// What gives the function, if the request does not leave that to the text.
  std::string expression_;
  std::vector<Function> functions_;
};

}  // namespace

std::string_view adapter_source(std::string_view name) {
  return kAdapters[index_of_name(name, kAdapterNames, "adapter")];
}

std::unique_ptr<Source> open_python(const SourceRequest& request,
                                    const std::filesystem::path& /*folder*/) {
  return std::make_unique<PythonSource>(request);
}

}  // namespace modcheck
