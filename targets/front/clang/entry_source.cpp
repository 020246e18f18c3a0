#include "targets/front/clang/entry_source.h"

#include <fmt/format.h>

#include <regex>

#include "targets/front/device/cuda_kernel.h"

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
  if (expression.contains("std::")) text += "#include <algorithm>\n#include <bit>\n";
  return text;
}

/// C++ promotes small operands, so a result may be an `int`, or in an expression anything. An
/// integer that is wider than the operands must then be a value of their type.
constexpr auto kNarrowing = R"(#line 1 "modcheck"
extern "C" {qualifier} void {unfit}() throw();
extern "C" {qualifier} void {twins_differ}() throw();
extern "C" {qualifier} bool {is_checked}() throw();
template <class T, class R>
{qualifier} __attribute__((nodebug, always_inline)) inline T modcheck_narrow(R result) {{
#ifndef {unchecked}
  if (sizeof(R) > sizeof(T) && R(0.5) == R(0) && T(0.5) == T(0) && R(T(result)) != result) {unfit}();
#endif
  return result;
}}
)";

constexpr auto kOfExpression = R"({headers}{narrowing}using T = {T};
extern "C" T {entry}(T a, T b) {{ return modcheck_narrow<T>((
#line 1 "--cxx"
{expression}
)); }}
)";

constexpr auto kOfC = "{prefix} {T} {entry}({T} a, {T} b) {{ return {callee}(a, b); }}\n";

constexpr auto kOfArray = R"(#line 1 "modcheck"
{prefix} void {entry}({T}* a, {T}* b, {T}* out, __SIZE_TYPE__ n) {{ {callee}(a, b, out, n); }}
)";

constexpr auto kOfCxx = R"({narrowing}{prefix} {T} {entry}({T} a, {T} b) {{
  using T = {T};
  auto result = {callee}(a, b);
  using R = decltype(result);
  static_assert((sizeof(R) == sizeof(T) && (R(-1) < R(0)) == (T(-1) < T(0)) &&
                 (R(0.5) == R(0)) == (T(0.5) == T(0))) ||
                    (__is_same(R, int) && __is_same(decltype(+a), int)),
                "the function must return the type of its operands");
#ifdef {twin_entry}
  if ({is_checked}() && T({callee}(({twin})a, ({twin})b)) != result) {twins_differ}();
#endif
  return modcheck_narrow<T>(result);
}}
)";

constexpr auto kOfClass = R"(#include <{half_header}>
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
    R"({prefix} __attribute__((flatten)) {T} {entry}{suffix}({T} a, {T} b) {{
  const unsigned long long bits = {bits}ull;
  __builtin_memcpy(&b, &bits, sizeof b);
  return {entry}(a, b);
}}
)";

std::string operand_type(const Dialect& dialect, const Function& function, Type type) {
  if (function.type) return function.operand_spelling;
  // `long` has 32 bits on some targets.
  if (type == Type::I64 || type == Type::U64)
    return type == Type::I64 ? "__INT64_TYPE__" : "__UINT64_TYPE__";
  return dialect.half_header.empty() ? std::string(spelling(type, dialect.language))
                                     : cuda_spelling(type);
}

const char* qualifier(const Dialect& dialect) {
  return dialect.platform == Platform::Gpu ? "__attribute__((device))" : "";
}

std::string prefix(const Dialect& dialect) {
  return dialect.is_cxx() ? fmt::format("extern \"C\" {}", qualifier(dialect)) : "";
}

}  // namespace

std::string entry_source(const Dialect& dialect, const SourceRequest& request,
                         const Function& function, Type type) {
  const bool is_class = !dialect.half_header.empty() && is_float(type) && width(type) == 16;
  const char* pattern = request.path.empty()                       ? kOfExpression
                        : function.shape == Function::Shape::Array ? kOfArray
                        : !dialect.is_cxx()                        ? kOfC
                        : is_class                                 ? kOfClass
                                                                   : kOfCxx;
  // The user's macros must not reach into the entry's own names.
  std::string text;
  for (const char* name : {"a", "b", "n", "x", "y", "out", "result", "R", "T"}) {
    if (!request.path.empty()) text += fmt::format("#undef {}\n", name);
  }
  return text +
         fmt::format(fmt::runtime(pattern), fmt::arg("headers", headers_for(request.expression)),
                     fmt::arg("narrowing",
                              fmt::format(kNarrowing, fmt::arg("qualifier", qualifier(dialect)),
                                          fmt::arg("unfit", kUnfitResult),
                                          fmt::arg("twins_differ", kTwinsDiffer),
                                          fmt::arg("is_checked", kIsChecked),
                                          fmt::arg("unchecked", kUncheckedEntry))),
                     fmt::arg("expression", request.expression), fmt::arg("twin_entry", kTwinEntry),
                     fmt::arg("twin", is_signed(type) ? "long long" : "unsigned long long"),
                     fmt::arg("twins_differ", kTwinsDiffer), fmt::arg("is_checked", kIsChecked),
                     fmt::arg("half_header", dialect.half_header),
                     fmt::arg("T", operand_type(dialect, function, type)),
                     fmt::arg("builtin", spelling(type, dialect.language)),
                     fmt::arg("entry", kEntryName),
                     fmt::arg("prefix", prefix(dialect) + " __attribute__((nodebug))"),
                     fmt::arg("callee", dialect.is_cxx()
                                            ? "::" + function.name + request.template_arguments()
                                            : function.name));
}

std::string kernel_expression(const Dialect& dialect, const SourceRequest& request,
                              const Function& function, std::optional<Type> type) {
  if (!dialect.is_cxx()) return function.name;
  const bool needs_arguments = function.is_template && request.template_arguments().empty() && type;
  return "::" + function.name +
         (needs_arguments ? "<" + operand_type(dialect, {}, *type) + ">"
                          : request.template_arguments());
}

std::string kernel_entry_source(const Dialect& dialect, const std::string& expression) {
  const bool needs_halves = expression.contains("__half") || expression.contains("bfloat16");
  // OpenCL has no pointer that a function's can be cast to.
  return fmt::format(
      "{}{}\n#line 1 \"modcheck\"\n{} unsigned long {}(void) {{ return (unsigned long){}; }}\n",
      dialect.platform == Platform::OpenCl
          ? "#pragma OPENCL EXTENSION __cl_clang_function_pointers : enable"
          : "",
      needs_halves && !dialect.half_header.empty() ? "#include <" + dialect.half_header + ">" : "",
      prefix(dialect), kEntryName, expression);
}

std::string entry_with_divisor(const Dialect& dialect, const Function& function,
                               const Contract& contract) {
  return fmt::format(kWithDivisor, fmt::arg("prefix", prefix(dialect)),
                     fmt::arg("T", operand_type(dialect, function, contract.type)),
                     fmt::arg("entry", kEntryName), fmt::arg("suffix", kWithDivisorSuffix),
                     fmt::arg("bits", contract.divisor.value()));
}

}  // namespace modcheck
