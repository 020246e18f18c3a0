#include "tools/mutants/originals.h"

#include <fmt/format.h>

#include <regex>

#include "oracle/files.h"
#include "targets/language.h"

namespace modcheck {

namespace {

struct Idiom {
  Operation op;
  bool has_sign;
  const char* body;
};

constexpr auto kIdioms = std::to_array<Idiom>({
    {Operation::FloorMod, true,
     "if (b == -1) return 0; T r = a % b; return r != 0 && (r < 0) != (b < 0) ? r + b : r;"},
    {Operation::FloorMod, true,
     "T r = a % (b == -1 ? 1 : b); return r + (b & (((r ^ b) & (r | T(0 - U(r)))) >> (BITS - "
     "1)));"},
    {Operation::FloorMod, true,
     "U d = b < 0 ? 0 - U(b) : U(b); U r = U(a < 0 ? 0 - U(a) : U(a)) % d; "
     "if (r != 0 && (a ^ b) < 0) r = d - r; return b < 0 ? 0 - r : r;"},
    {Operation::FloorMod, true,
     "if (b == -1) return 0; T q = a / b - ((a % b != 0) & ((a ^ b) < 0)); return U(a) - U(q) * "
     "U(b);"},
    {Operation::FloorDiv, true, "T q = a / b; return q * b != a && (a ^ b) < 0 ? q - 1 : q;"},
    {Operation::FloorDiv, true,
     "if (b > 0) return a < 0 ? (a + 1) / b - 1 : a / b; return a > 0 ? (a - 1) / b - 1 : a / b;"},
    {Operation::CeilDiv, true, "return a / b + (a % b != 0 && (a ^ b) >= 0);"},
    {Operation::EuclidMod, true,
     "if (b == -1) return 0; T r = a % b; if (r >= 0) return r; return b < 0 ? r - b : r + b;"},
    {Operation::EuclidDiv, true,
     "T q = a / b; if (a % b >= 0) return q; return b < 0 ? q + 1 : q - 1;"},
    {Operation::TruncMod, true, "return b == -1 ? 0 : a - a / b * b;"},
    {Operation::CeilDiv, false, "return a == 0 ? 0 : (a - 1) / b + 1;"},
    {Operation::FloorMod, false,
     "if (a < b) return a; return (b & (b - 1)) == 0 ? a & (b - 1) : a % b;"},
    {Operation::FloorDiv, false, "if (b >> (BITS - 1) != 0) return a >= b; return a / b;"},
});

}  // namespace

std::string Original::source() const {
  return fmt::format(
      "using T = {};\nusing U = {};\nconstexpr int BITS = {};\nextern \"C\" T f(T a, T b) {{ {} "
      "}}\n",
      spelling(type, Language::Cxx),
      spelling(integer_type(width(type), false).value(), Language::Cxx), width(type), body);
}

std::vector<Original> originals(const std::vector<Type>& types) {
  std::vector<Original> all;
  for (const Type type : types) {
    for (const Idiom& idiom : kIdioms) {
      if (idiom.has_sign == is_signed(type)) all.push_back({idiom.op, type, idiom.body});
    }
  }
  return all;
}

Original mutate_tokens(Original original, Random& random) {
  static const std::regex kToken(R"([<>=!]=|&&|\|\||>>|[-+*/%&|^<>]|\b(\d+|[ab]|[TU](?=\())\b)");
  static const std::vector<std::vector<std::string>> kFamilies{
      {"<", "<=", ">", ">=", "==", "!="},
      {"&&", "||"},
      {"+", "-", "*", "/", "%", "&", "|", "^", ">>"},
      {"0", "1", "2"},
      {"a", "b", "(a + 1)", "(b - 1)", "int(a)", "int(b)", "(a | 1)"},
      {"T", "U", "int"}};
  const std::string body = original.body;
  const std::vector<std::smatch> tokens(std::sregex_iterator(body.begin(), body.end(), kToken),
                                        std::sregex_iterator());
  while (original.body == body) {
    const std::smatch token = random.pick(tokens);
    for (const std::vector<std::string>& family : kFamilies) {
      if (std::ranges::contains(family, token.str()))
        original.body.replace(token.position(), token.length(), random.pick(family));
    }
  }
  return original;
}

Request spec_of(const Original& original, ScratchFolder& scratch) {
  const std::filesystem::path file = scratch.subfolder() / "mutant.cpp";
  write_file(file, original.source());
  return {.source = {.path = file}, .contract = {.op = original.op}, .types = {original.type}};
}

}  // namespace modcheck
