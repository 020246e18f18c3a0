#include "targets/front/ptx/ptx_parser.h"

#include <fmt/format.h>

#include <limits>
#include <set>

#include "oracle/text.h"
#include "targets/front/ptx/ptx_declarations.h"
#include "targets/front/ptx/ptx_operands.h"

namespace modcheck {

namespace {

class PtxParser {
 public:
  PtxParser(const std::string& path, std::string_view text)
      : tokens_(path, text), file_{.path = path} {}

  PtxFile parse_file() {
    parse_header();
    while (!tokens_.at(Kind::End)) parse_top_level();
    return std::move(file_);
  }

  PtxFunction parse_lone_body() {
    PtxFunction function;
    parse_body(function);
    if (!tokens_.at(Kind::End)) tokens_.fail_expecting("nothing");
    return function;
  }

 private:
  using Kind = PtxToken::Kind;

  void parse_header() {
    tokens_.expect(".version");
    tokens_.expect(Kind::Number, "a version such as 8.0");
    tokens_.expect(".target");
    do {
      const std::string_view word = tokens_.peek().text;
      // Before sm_20, singles were flushed and doubles could be singles.
      const std::string_view number = word.substr(word.find('_') + 1);
      const bool is_architecture = (word.starts_with("sm_") || word.starts_with("compute_")) &&
                                   !(number.size() == 2 && number[0] == '1');
      if (!is_architecture && word != "debug" && !word.starts_with("texmode_"))
        tokens_.fail_expecting("a target from sm_20 on");
      tokens_.take();
    } while (tokens_.accept(","));
    if (!tokens_.accept(".address_size") || !tokens_.accept("64"))
      tokens_.fail("only code with `.address_size 64` is understood");
  }

  void skip_pragma() {
    do {
      tokens_.expect(Kind::String, "a string");
    } while (tokens_.accept(","));
    tokens_.expect(";");
  }

  void parse_source_name() {
    const uint64_t number = tokens_.expect_integer("a file's number");
    std::string path = tokens_.expect(Kind::String, "a file's name");
    if (tokens_.at(Kind::String)) path += "/" + tokens_.expect(Kind::String, "a file's name");
    file_.sources[number] = replace_all(path, "\\\\", "\\");
    while (tokens_.accept(",")) tokens_.expect_integer("a time or a size");
  }

  void parse_top_level() {
    if (tokens_.accept(".file")) return parse_source_name();
    if (tokens_.accept(".pragma")) return skip_pragma();
    if (tokens_.accept(".section")) {
      // Sections hold only what a debugger reads.
      while (!tokens_.accept("}")) tokens_.take();
      return;
    }
    const bool is_extern = tokens_.accept(".extern");
    const bool is_visible = tokens_.accept(".visible");
    if (!tokens_.accept(".weak")) tokens_.accept(".common");
    if (tokens_.at(".entry") || tokens_.at(".func")) return parse_function(is_visible);
    if (!at_ptx_declaration(tokens_)) tokens_.fail_expecting("`.entry`, `.func` or a variable");
    for (PtxVariable& variable : parse_ptx_declaration(tokens_)) {
      variable.is_extern = is_extern;
      PtxVariable& known = file_.variables[variable.name];
      if (known.name.empty() || !is_extern) known = std::move(variable);
    }
  }

  void parse_function(bool is_visible) {
    PtxFunction function{.is_visible = is_visible, .line = tokens_.peek().line};
    function.is_kernel = tokens_.take().text == ".entry";
    if (!function.is_kernel) function.results = parse_ptx_parameters(tokens_);
    function.name = tokens_.expect(Kind::Name, "the function's name");
    function.parameters = parse_ptx_parameters(tokens_);
    while (tokens_.at(Kind::Directive)) {
      if (tokens_.accept(".pragma")) {
        skip_pragma();
        continue;
      }
      auto& numbers = function.directives[tokens_.expect(Kind::Directive, "a directive")];
      while (tokens_.at(Kind::Number) || tokens_.accept(","))
        numbers.push_back(std::to_string(tokens_.expect_integer("a number")));
    }
    PtxFunction& known = file_.functions[function.name];
    if (!tokens_.accept(";")) {
      if (!known.body.empty()) tokens_.fail(function.name + " is defined twice");
      parse_body(function);
    }
    if (known.body.empty()) known = std::move(function);
  }

  std::tuple<uint64_t, int, int> parse_position() {
    const auto small = [&](std::string_view what) {
      return static_cast<int>(
          std::min<uint64_t>(tokens_.expect_integer(what), std::numeric_limits<int>::max()));
    };
    const uint64_t file = tokens_.expect_integer("a file's number");
    const int line = small("a line");
    return {file, line, small("a column")};
  }

  void parse_place() {
    const auto position = parse_position();
    PtxPlace place{std::get<0>(position), std::get<1>(position), std::get<2>(position)};
    while (tokens_.accept(",")) {
      if (tokens_.accept("inlined_at")) {
        const auto call = latest_places_.find(parse_position());
        if (call != latest_places_.end()) place.inlined_at = call->second;
      } else {
        tokens_.expect("function_name");
        tokens_.take();
        if (tokens_.accept("+")) tokens_.expect_integer("an offset");
      }
    }
    // Line 0 is code that the compiler made up, which stays with the line before it.
    if (place.line == 0) return;
    place_ = latest_places_[position] = file_.places.size();
    file_.places.push_back(place);
  }

  PtxLabel parse_label(const std::string& name) {
    PtxLabel label{name};
    if (!tokens_.accept(".branchtargets")) return label;
    do {
      label.targets.push_back(tokens_.expect(Kind::Name, "a label"));
    } while (tokens_.accept(","));
    tokens_.expect(";");
    return label;
  }

  PtxStatement parse_operation_or_label() {
    PtxOperation operation{
        .line = tokens_.peek().line, .column = tokens_.peek().column, .place = place_};
    if (tokens_.at(Kind::Directive)) {
      operation.name = tokens_.take().text;
      while (!tokens_.accept(";")) tokens_.take();
      return operation;
    }
    if (tokens_.accept("@")) {
      const bool is_negated = tokens_.accept("!");
      operation.guard = {PtxOperand::Kind::Name, tokens_.expect(Kind::Name, "a predicate"),
                         is_negated};
    }
    operation.name = tokens_.expect(Kind::Name, "an instruction or `}`");
    if (!operation.guard && tokens_.accept(":")) return parse_label(operation.name);
    while (tokens_.at(Kind::Directive))
      operation.modifiers.push_back(tokens_.expect(Kind::Directive, "a modifier"));
    if (tokens_.accept(";")) return operation;
    do {
      operation.operands.push_back(parse_ptx_operand(tokens_));
    } while (tokens_.accept(","));
    tokens_.expect(";");
    return operation;
  }

  void parse_body(PtxFunction& function) {
    // A name is looked for in every scope around it.
    constexpr size_t kDeepestScope = 100;
    std::vector<PtxStatement>& body = function.body;
    // Where each open scope starts, and its labels.
    std::vector<std::pair<size_t, std::set<std::string>>> scopes;
    place_.reset();
    if (!tokens_.at("{")) tokens_.fail_expecting("`{`");
    do {
      if (tokens_.accept("{")) {
        if (scopes.size() == kDeepestScope) tokens_.fail("braces are nested more than 100 deep");
        scopes.emplace_back(body.size(), std::set<std::string>());
        body.emplace_back(PtxScopeStart{});
      } else if (tokens_.accept("}")) {
        const auto& [start, labels] = scopes.back();
        body[start] = PtxScopeStart{{labels.begin(), labels.end()}};
        scopes.pop_back();
        body.emplace_back(PtxScopeEnd{});
      } else if (tokens_.accept(".loc")) {
        parse_place();
        if (!function.place) function.place = place_;
      } else if (tokens_.accept(".pragma")) {
        skip_pragma();
      } else if (at_ptx_declaration(tokens_)) {
        std::ranges::move(parse_ptx_declaration(tokens_), std::back_inserter(body));
      } else if (!tokens_.accept(";")) {
        const auto* label = std::get_if<PtxLabel>(&body.emplace_back(parse_operation_or_label()));
        if (label != nullptr && !scopes.back().second.insert(label->name).second)
          tokens_.fail(fmt::format("the label {} is defined twice", label->name));
      }
    } while (!scopes.empty());
  }

  PtxTokens tokens_;
  PtxFile file_;
  std::optional<size_t> place_;
  std::map<std::tuple<uint64_t, int, int>, size_t> latest_places_;
};

}  // namespace

PtxFile parse_ptx(const std::string& path, std::string_view text) {
  return PtxParser(path, text).parse_file();
}

PtxFunction parse_inline_ptx(std::string_view text) {
  const std::string body = fmt::format("{{{}\n}}", text);
  return PtxParser("", body).parse_lone_body();
}

}  // namespace modcheck
