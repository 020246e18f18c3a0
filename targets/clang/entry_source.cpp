#include "targets/clang/entry_source.h"

#include <fmt/format.h>

#include <regex>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/gpu/cuda_kernel.h"
#include "targets/process/child.h"

namespace modcheck {

namespace {

/// Parsing <cmath> takes longer than a whole proof, so only an expression that names something
/// pays.
std::string headers_for(const std::string& expression) {
  static const std::regex kLongName(R"(\b[A-Za-z_]\w)");
  if (!std::regex_search(expression, kLongName)) return {};
  std::string text;
  for (const char* header : {"climits", "cmath", "cstdint", "cstdlib", "limits", "type_traits"})
    text += fmt::format("#include <{}>\n", header);
  if (expression.find("std::") != std::string::npos)
    text += "#include <algorithm>\n#include <bit>\n";
  return text;
}

constexpr auto kOfExpression = R"({headers}using T = {T};
extern "C" T {entry}(T a, T b) {{ return (
#line 1 "--cxx"
{expression}
); }}
)";

constexpr auto kOfC = "{prefix} {T} {entry}({T} a, {T} b) {{ return {callee}(a, b); }}\n";

constexpr auto kOfArray = R"(#line 1 "modcheck"
{prefix} void {entry}({T}* a, {T}* b, {T}* out, __SIZE_TYPE__ n) {{ {callee}(a, b, out, n); }}
)";

constexpr auto kOfCxx = R"(#line 1 "modcheck"
{prefix} {T} {entry}({T} a, {T} b) {{
  using T = {T};
  auto result = {callee}(a, b);
  using R = decltype(result);
  static_assert((sizeof(R) == sizeof(T) && (R(-1) < R(0)) == (T(-1) < T(0)) &&
                 (R(0.5) == R(0)) == (T(0.5) == T(0))) ||
                    (__is_same(R, int) && __is_same(decltype(+a), int)),
                "the function must return the type of its operands");
  return result;
}}
)";

constexpr auto kOfCudaClass = R"(#include <cuda_bf16.h>
#include <cuda_fp16.h>
#line 1 "modcheck"
{prefix} {builtin} {entry}({builtin} x, {builtin} y) {{
  {T} a, b;
  __builtin_memcpy((void*)&a, &x, 2);
  __builtin_memcpy((void*)&b, &y, 2);
  auto result = {callee}(a, b);
  static_assert(__is_same(decltype(result), {T}), "the function must return the type of its operands");
  __builtin_memcpy(&x, &result, 2);
  return x;
}}
)";

constexpr auto kWithDivisor =
    R"({prefix} __attribute__((flatten)) {T} {entry}_by_constant({T} a, {T} b) {{
  const unsigned long long bits = {bits}ull;
  __builtin_memcpy(&b, &bits, sizeof b);
  return {entry}(a, b);
}}
)";

std::string operand_type(const Dialect& dialect, const Function& function, Type type) {
  if (function.type) return function.operand_spelling;
  return dialect.has_cuda_toolkit ? cuda_spelling(type)
                                  : std::string(spelling(type, dialect.language));
}

}  // namespace

std::string entry_source(const Dialect& dialect, const SourceRequest& request,
                         const Function& function, Type type) {
  const bool is_class = dialect.has_cuda_toolkit && is_float(type) && width(type) == 16;
  const char* pattern = request.path.empty()                       ? kOfExpression
                        : function.shape == Function::Shape::Array ? kOfArray
                        : !dialect.is_cxx                          ? kOfC
                        : is_class                                 ? kOfCudaClass
                                                                   : kOfCxx;
  return fmt::format(
      fmt::runtime(pattern), fmt::arg("headers", headers_for(request.expression)),
      fmt::arg("expression", request.expression),
      fmt::arg("T", operand_type(dialect, function, type)),
      fmt::arg("builtin", spelling(type, dialect.language)), fmt::arg("entry", kEntryName),
      fmt::arg("prefix", dialect.entry_prefix + " __attribute__((nodebug))"),
      fmt::arg("callee", dialect.is_cxx ? "::" + function.name + request.template_arguments()
                                        : function.name));
}

Program build_with_users_compiler(const Dialect& dialect, const SourceRequest& request,
                                  const Function& function, const Contract& contract,
                                  const std::filesystem::path& folder) {
  const bool is_array = function.shape == Function::Shape::Array;
  Program program{.backend = "cpu",
                  .artefact = folder / "users.so",
                  .entry = kEntryName,
                  .form = is_array ? Program::Form::Array : Program::Form::Scalar};
  std::string text = "#pragma GCC visibility push(default)\n" +
                     entry_source(dialect, request, function, contract.type);
  if (contract.divisor && !is_array) {
    text += fmt::format(kWithDivisor, fmt::arg("prefix", dialect.entry_prefix),
                        fmt::arg("T", operand_type(dialect, function, contract.type)),
                        fmt::arg("entry", kEntryName), fmt::arg("bits", *contract.divisor));
    program.entry += "_by_constant";
  }
  write_file(folder / "users_entry", text);

  std::vector<std::string> command{
      request.compiler, "-O2", "-w", "-shared", "-fPIC", "-fno-semantic-interposition", "-o",
      program.artefact};
  std::ranges::copy(dialect.flags, std::back_inserter(command));
  command.insert(command.end(), {folder / "users_entry", "-x", "none"});
  std::ranges::copy(request.flags, std::back_inserter(command));
  if (!request.path.empty()) command.insert(command.end(), {"-include", as_operand(request.path)});
  command.emplace_back("-lm");
  ToolResult result;
  try {
    result = run_tool(command);
  } catch (const Unavailable& error) {
    throw InputError(fmt::format("--compiler: {}", error.what()));
  }
  if (result.succeeded) return program;
  const std::string message =
      fmt::format("{} does not compile with {} at {}:\n{}", request.label(), request.compiler,
                  name(contract.type), trim(result.output));
  if (!function.type) throw UnsupportedType(message);
  throw InputError(message);
}

}  // namespace modcheck
