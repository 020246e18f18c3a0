// Random GLSL over unsigned integers. Each piece carries its text and its meaning, which is written
// here from the language's rules and owes nothing to modcheck's lifters.
#pragma once

#include <fmt/format.h>

#include <array>
#include <functional>
#include <optional>
#include <random>
#include <utility>

namespace modcheck::random_glsl {

constexpr size_t kVariables = 4;
constexpr size_t kCells = 4;

/// One invocation's state.
struct Machine {
  std::array<uint32_t, kVariables> variables{};
  std::array<uint32_t, kCells> cells{};
  uint32_t global = 0;
  /// The number of the division that had a divisor of zero, which ends the run.
  std::optional<int> fault;
};

enum class Flow : uint8_t { Next, Break, Continue, Return };

struct Expression {
  std::string text;
  std::function<uint32_t(Machine&)> value;
};

struct Statement {
  std::string text;
  std::function<Flow(Machine&)> run;
};

/// Variables are `v0` to `v3`, and `g` is a global. A function takes `v0` and `v1`, and returns
/// `v2`. Division number `n` is on line `n`.
class Generator {
 public:
  /// `cells` is a buffer, which only some programs have.
  Generator(uint32_t seed, bool has_cells) : random_(seed), has_cells_(has_cells) {}

  /// Later statements may call it.
  Statement function(const std::string& name, int statements) {
    const Statement body = block(statements, 2, false);
    Statement made{
        fmt::format("uint {}(uint v0, uint v1) {{\nuint v2 = 1u, v3 = v0;\n{}return v2;\n}}\n",
                    name, body.text),
        [body](Machine& m) {
          m.variables[2] = 1;
          m.variables[3] = m.variables[0];
          return body.run(m);
        }};
    functions_.emplace_back(name, made);
    return made;
  }

 private:
  uint32_t below(size_t limit) { return random_() % limit; }

  Expression leaf() {
    const uint32_t k = below(kVariables);
    switch (below(has_cells_ ? 7 : 4)) {
      case 0: return {fmt::format("{}u", k), [k](Machine&) { return k; }};
      case 4: return {"g", [](Machine& m) { return m.global; }};
      case 5: return {fmt::format("cells[{}]", k % 2), [k](Machine& m) { return m.cells[k % 2]; }};
      case 6:
        return {fmt::format("cells[v{} & 3u]", k),
                [k](Machine& m) { return m.cells[m.variables[k] & 3]; }};
      default: return {fmt::format("v{}", k), [k](Machine& m) { return m.variables[k]; }};
    }
  }

  Expression expression(int depth) {
    using Apply = uint32_t (*)(uint32_t, uint32_t);
    static const std::array<std::pair<const char*, Apply>, 9> kForms{{
        {"({} + {})", [](uint32_t x, uint32_t y) { return x + y; }},
        {"({} - {})", [](uint32_t x, uint32_t y) { return x - y; }},
        {"({} | {})", [](uint32_t x, uint32_t y) { return x | y; }},
        {"({} & {})", [](uint32_t x, uint32_t y) { return x & y; }},
        {"({} * 3u ^ {})", [](uint32_t x, uint32_t y) { return x * 3 ^ y; }},
        {"max({}, {})", [](uint32_t x, uint32_t y) { return std::max(x, y); }},
        {"({} >> ({} & 3u))", [](uint32_t x, uint32_t y) { return x >> (y & 3); }},
        {"uint(min(int({}), int({})))",
         [](uint32_t x, uint32_t y) { return (x ^ 1U << 31) < (y ^ 1U << 31) ? x : y; }},
        {"({0} < {1} ? {1} : 2u)", [](uint32_t x, uint32_t y) { return x < y ? y : 2; }},
    }};
    if (depth == 0 || below(3) == 0) return leaf();
    const auto [form, apply] = kForms[below(kForms.size())];
    const Expression x = expression(depth - 1);
    const Expression y = expression(depth - 1);
    return {fmt::format(fmt::runtime(form), x.text, y.text),
            [x, y, apply](Machine& m) { return apply(x.value(m), y.value(m)); }};
  }

  Statement store() {
    const Expression x = expression(2);
    const uint32_t k = below(kVariables);
    const auto assign = [&](const std::string& place, auto find) -> Statement {
      return {fmt::format("{} = {};\n", place, x.text), [x, find](Machine& m) {
                const uint32_t value = x.value(m);
                *find(m) = value;
                return Flow::Next;
              }};
    };
    switch (below(has_cells_ ? 5 : 1)) {
      case 1: return assign("g", [](Machine& m) { return &m.global; });
      case 2:
      case 3:
        return assign(fmt::format("cells[v{} & 3u]", k),
                      [k](Machine& m) { return &m.cells[m.variables[k] & 3]; });
      default: return assign(fmt::format("v{}", k), [k](Machine& m) { return &m.variables[k]; });
    }
  }

  /// Most have a guard, and some statement that may spoil it.
  Statement division(int depth, bool in_loop) {
    const Expression y = expression(1);
    const bool is_guarded = below(4) != 0;
    const Statement between = block(is_guarded && depth > 0 ? below(2) : 0, depth - 1, in_loop);
    const Expression x = leaf();
    const uint32_t k = below(kVariables);
    const bool is_remainder = below(2) == 0;
    const int number = ++divisions_;
    return {fmt::format("if ({}) {{\n{}#line {}\nv{} = {} {} {};\n}}\n",
                        is_guarded ? y.text + " != 0u" : "true", between.text, number, k, x.text,
                        is_remainder ? "%" : "/", opaque(y.text)),
            [=](Machine& m) {
              if (is_guarded && y.value(m) == 0) return Flow::Next;
              if (const Flow flow = between.run(m); flow != Flow::Next) return flow;
              if (y.value(m) == 0) {
                m.fault = number;
                return Flow::Return;
              }
              m.variables[k] = is_remainder ? x.value(m) % y.value(m) : x.value(m) / y.value(m);
              return Flow::Next;
            }};
  }

  /// glslang would fold a division of two constants.
  static std::string opaque(const std::string& text) { return "(" + text + " | v0 & 0u)"; }

  Statement branch(int depth, bool in_loop) {
    const Expression x = expression(1);
    const Expression y = leaf();
    const Flow flow = in_loop         ? static_cast<Flow>(below(4))
                      : below(4) == 0 ? Flow::Return
                                      : Flow::Next;
    const Statement yes = block(1, depth - 1, in_loop);
    const Statement no = block(below(2), depth - 1, in_loop);
    constexpr std::array kJumps{"", "break;", "continue;", "return v2;"};
    return {fmt::format("if ({} < {}) {{\n{}{}\n}} else {{\n{}}}\n", x.text, y.text, yes.text,
                        kJumps[static_cast<size_t>(flow)], no.text),
            [=](Machine& m) {
              if (x.value(m) >= y.value(m)) return no.run(m);
              const Flow inner = yes.run(m);
              return inner == Flow::Next ? flow : inner;
            }};
  }

  /// The body may change the counter's copy, but not the counter, so the loop ends.
  Statement loop(int depth) {
    const uint32_t first = below(2);
    const uint32_t k = below(kVariables);
    const Expression end = leaf();
    const Statement body = block(1 + below(2), depth - 1, true);
    return {fmt::format("for (uint k = {}u; k < 3u; ++k) {{\nif (k > {}) break;\nv{} = k;\n{}}}\n",
                        first, end.text, k, body.text),
            [=](Machine& m) {
              for (uint32_t count = first; count < 3 && count <= end.value(m); ++count) {
                m.variables[k] = count;
                const Flow flow = body.run(m);
                if (flow == Flow::Return) return flow;
                if (flow == Flow::Break) break;
              }
              return Flow::Next;
            }};
  }

  Statement call() {
    const auto& [name, callee] = functions_[below(functions_.size())];
    const Expression x = expression(1);
    const Expression y = leaf();
    const uint32_t k = below(kVariables);
    return {fmt::format("v{} = {}({}, {});\n", k, name, x.text, y.text),
            [x, y, k, run = callee.run](Machine& m) {
              const auto own = std::exchange(m.variables, {x.value(m), y.value(m)});
              run(m);
              m.variables[k] = std::exchange(m.variables, own)[2];
              return m.fault ? Flow::Return : Flow::Next;
            }};
  }

  Statement statement(int depth, bool in_loop) {
    const uint32_t kind = below(depth > 0 ? 8 : 5);
    if (kind < 2) return division(depth, in_loop);
    if (kind == 2 && !functions_.empty()) return call();
    if (kind < 5) return store();
    return kind == 5 ? branch(depth, in_loop) : loop(depth);
  }

  Statement block(size_t count, int depth, bool in_loop) {
    std::vector<Statement> parts;
    std::string text;
    while (parts.size() < count) text += parts.emplace_back(statement(depth, in_loop)).text;
    return {text, [parts](Machine& m) {
              for (const Statement& part : parts) {
                if (const Flow flow = part.run(m); flow != Flow::Next) return flow;
              }
              return Flow::Next;
            }};
  }

  std::mt19937 random_;
  bool has_cells_;
  int divisions_ = 0;
  std::vector<std::pair<std::string, Statement>> functions_;
};

}  // namespace modcheck::random_glsl
