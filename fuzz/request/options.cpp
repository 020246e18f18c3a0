#include "fuzz/request/options.h"

#include <fmt/format.h>

#include "fuzz/check/rules.h"
#include "oracle/errors.h"
#include "oracle/text.h"
#include "oracle/value.h"

namespace modcheck {
namespace {

using enum Place;
using Form = Option::Form;
using Level = Option::Level;
using Paths = Option::Paths;
using Places = std::vector<Place>;

Words words_of(const std::string& text) { return text.empty() ? Words{} : Words{text}; }

template <class Enum>
Words names_of(const std::vector<Enum>& values) {
  Words words;
  words.reserve(values.size());
  for (const Enum value : values) words.emplace_back(name(value));
  return words;
}

template <class Enum>
Words name_unless(Enum value, Enum usual) {
  return value == usual ? Words{} : names_of<Enum>({value});
}

/// An option that is a member of the request's source, as it was typed.
template <auto kMember>
Option of_source(Option option) {
  constexpr bool kIsList = std::is_same_v<decltype(kMember), Words SourceRequest::*>;
  option.set = [](Settings& to, const Words& words) {
    if constexpr (kIsList) {
      to.request.source.*kMember = words;
    } else {
      to.request.source.*kMember = words[0];
    }
  };
  option.get = [](const Settings& from) {
    if constexpr (kIsList) {
      return from.request.source.*kMember;
    } else {
      return words_of(from.request.source.*kMember);
    }
  };
  return option;
}

/// Wherever a target is stated, and in `more`.
Places with_target(Places more = {}) {
  more.insert(more.end(), {Check, Init, Fuzz, Repro, Harness, Pack, TargetTable, Reproducer});
  return more;
}

void set_language(Settings& to, const Words& words) {
  const auto language = parse<Language>(words[0]);
  if (language > Language::OpenCl)
    throw InputError("the language of a header is c, cpp, cuda, hip or opencl");
  to.request.source.language = language;
}

void set_types(Settings& to, const Words& words) {
  Request& request = to.request;
  request.all_types = std::ranges::any_of(
      words, [](const std::string& word) { return lower_case(trim(word)) == "all"; });
  if (request.all_types) {
    std::ranges::copy(all_of<Type>(), std::back_inserter(request.types));
    return;
  }
  for (const std::string& word : words) {
    const Type type = parse<Type>(word);
    if (!std::ranges::contains(request.types, type)) request.types.push_back(type);
  }
}

void set_allowed(Settings& to, const Words& words) {
  for (const std::string& word : words) {
    const Kind kind = parse<Kind>(word);
    if (!is_tolerable(kind)) {
      throw InputError(
          fmt::format("{} cannot be allowed: only zero-sign, subnormal-flush and "
                      "large-quotient can. Narrow the inputs with --assume instead",
                      word));
    }
    to.request.contract.allowed.push_back(kind);
  }
}

void set_known(Settings& to, const Words& words) {
  for (size_t i = 0; i < words.size(); i += 3)
    to.request.contract.known.push_back({parse<Kind>(words[i]), words[i + 1], words[i + 2]});
}

Words get_known(const Settings& from) {
  Words words;
  for (const KnownFinding& known : from.request.contract.known)
    words.insert(words.end(), {std::string(name(known.kind)), known.where, known.reason});
  return words;
}

/// A reproducer's name is a checksum of these as they are written, so their order is fixed.
std::vector<Option> target_options() {
  return {
      {"name",
       Form::Text,
       "NAME",
       "What reports, `fuzz` and the corpus call a target",
       {TargetTable, RuleTable, ShaderTable, Reproducer},
       Level::Run,
       [](Settings& to, const Words& words) { to.request.name = words[0]; },
       [](const Settings& from) { return words_of(from.request.name); }},
      of_source<&SourceRequest::path>({"source",
                                       Form::Text,
                                       "PATH",
                                       "What the command line gives as an operand",
                                       {TargetTable, RuleTable, ShaderTable, Reproducer},
                                       Level::Build,
                                       {},
                                       {},
                                       Paths::Source}),
      of_source<&SourceRequest::expression>({"cxx", Form::Repeated, "EXPR",
                                             "A C++ expression over a and b, as a target",
                                             with_target(), Level::Build}),
      of_source<&SourceRequest::function>({"fn", Form::Text, "F",
                                           "The function, if more than one fits", with_target(),
                                           Level::Claim}),
      {"lang", Form::Text, "L", "The language of a header: c, cpp, cuda, hip or opencl",
       with_target(), Level::Build, set_language,
       [](const Settings& from) {
         const std::optional<Language> language = from.request.source.language;
         return language ? names_of<Language>({*language}) : Words{};
       }},
      {"op", Form::Text, "OP",
       "floormod (default), floordiv, truncmod, truncdiv, ceildiv, euclidmod or eucliddiv",
       with_target({Oracle, Emit, Export}), Level::Build,
       [](Settings& to, const Words& words) {
         to.request.contract.op = parse<Operation>(words[0]);
       },
       [](const Settings& from) { return names_of<Operation>({from.request.contract.op}); }},
      {"type", Form::List, "T,...", "i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64, or all",
       with_target({Oracle, Emit, Export}), Level::Claim, set_types,
       [](const Settings& from) {
         return from.request.all_types ? Words{"all"} : names_of(from.request.types);
       }},
      {"assume", Form::Repeated, "E", "Check only where this holds, as in 'b > 0 and a >= 0'",
       with_target({Audit, ShaderTable}), Level::Claim,
       [](Settings& to, const Words& words) {
         to.request.contract.assume =
             words.size() > 1 ? "(" + join(words, ") and (") + ")" : words[0];
       },
       [](const Settings& from) { return words_of(from.request.contract.assume); }},
      {"allow", Form::Array, "K,...", "Tolerate zero-sign, subnormal-flush or large-quotient",
       with_target(), Level::Claim, set_allowed,
       [](const Settings& from) { return names_of(from.request.contract.allowed); }},
      {"divisor", Form::List, "N,...", "Compile the divisor in as a constant", with_target(),
       Level::Claim, [](Settings& to, const Words& words) { to.request.divisors = words; },
       [](const Settings& from) { return from.request.divisors; }},
      {"env", Form::Text, "E", "Rules for SPIR-V: vulkan (default) or vulkan+maintenance8",
       with_target({Audit, ShaderTable}), Level::Claim,
       [](Settings& to, const Words& words) { to.request.contract.env = parse<Env>(words[0]); },
       [](const Settings& from) { return name_unless(from.request.contract.env, Env::Vulkan); }},
      {"exceptional", Form::Text, "P",
       "What b = 0 and INT_MIN / -1 owe: report (default), no-crash or numpy",
       with_target({Oracle}), Level::Claim,
       [](Settings& to, const Words& words) {
         to.request.contract.exceptional = parse<Exceptional>(words[0]);
       },
       [](const Settings& from) {
         return name_unless(from.request.contract.exceptional, Exceptional::Report);
       }},
      {"device", Form::Text, "D", "One of `modcheck devices`, all, or none for the formula alone",
       with_target(), Level::Run,
       [](Settings& to, const Words& words) { to.request.device = words[0]; },
       [](const Settings& from) { return words_of(from.request.device); }},
      of_source<&SourceRequest::compiler>({"compiler",
                                           Form::Text,
                                           "CXX",
                                           "Run C or C++ as this compiler builds it",
                                           with_target(),
                                           Level::Build,
                                           {},
                                           {},
                                           Paths::Program}),
      of_source<&SourceRequest::python>({"python",
                                         Form::Text,
                                         "EXE",
                                         "The interpreter for Python targets (default python3)",
                                         with_target({Gate}),
                                         Level::Run,
                                         {},
                                         {},
                                         Paths::Program}),
      of_source<&SourceRequest::bindings>({"bind", Form::Array, "X=B,...",
                                           "A kernel's operands and result, as in a=x,b=1,out=z",
                                           with_target(), Level::Build}),
      of_source<&SourceRequest::constants>(
          {"constant", Form::Array, "X=V,...",
           "Pin a kernel's parameters or launch, as in blockDim.x=256", with_target(),
           Level::Build}),
      of_source<&SourceRequest::size>({"size", Form::Text, "EXPR",
                                       "How many elements a kernel computes, as in 'rows * cols'",
                                       with_target(), Level::Build}),
      of_source<&SourceRequest::flags>({"flags",
                                        Form::Flags,
                                        "FLAG...",
                                        "The compiler's flags, or an adapter's words",
                                        with_target({Audit, ShaderTable}),
                                        Level::Build,
                                        {},
                                        {},
                                        Paths::AmongFlags}),
      {"known",
       Form::Known,
       "TABLE...",
       "Accepted findings, each with `kind`, `where` and `reason`",
       {TargetTable},
       Level::Claim,
       set_known,
       get_known},
  };
}

std::vector<Option> rule_options() {
  return {
      {"type",
       Form::List,
       "T,...",
       "int (unbounded, the default), i32, i64 or another integer type",
       {Rule, RuleTable},
       Level::Claim,
       [](Settings& to, const Words& words) {
         std::ranges::transform(words, std::back_inserter(to.request.rule_types), parse_rule_type);
       },
       [](const Settings& from) {
         Words words;
         for (const std::optional<Type> type : from.request.rule_types)
           words.emplace_back(rule_type_name(type));
         return words;
       }},
      {"const",
       Form::List,
       "X,...",
       "The variables of a rule that are compile-time constants",
       {Rule, RuleTable},
       Level::Claim,
       [](Settings& to, const Words& words) {
         for (const std::string& word : words) to.request.rule_constants.emplace_back(trim(word));
       },
       [](const Settings& from) { return from.request.rule_constants; }},
  };
}

std::vector<Option> effort_options() {
  const Places proofs{Check, Rule, Audit, ManifestTop, TargetTable, RuleTable, ShaderTable};
  return {
      {"engine",
       Form::List,
       "E,...",
       "Only these of edges, prove, sweep and fuzz",
       {Check, TargetTable},
       Level::Run,
       [](Settings& to, const Words& words) {
         std::ranges::transform(words, std::back_inserter(to.effort.engines), parse<Engine>);
       },
       [](const Settings& from) { return names_of(from.effort.engines); }},
      {"require", Form::Text, "complete", "Exit 3 unless proved or exhausted", proofs, Level::Run,
       [](Settings& to, const Words& words) {
         to.effort.require_complete = !words[0].empty();
         if (!words[0].empty()) index_of_name(words[0], std::array{"complete"}, "requirement");
       },
       [](const Settings& from) {
         return words_of(from.effort.require_complete ? "complete" : "");
       }},
      {"time", Form::Text, "T", "The time for each check (default 5s, and 30s for an audit)",
       proofs, Level::Run,
       [](Settings& to, const Words& words) { to.effort.seconds = parse_duration(words[0]); },
       [](const Settings& from) {
         return words_of(from.effort.seconds ? fmt::to_string(*from.effort.seconds) : "");
       }},
      {"seed",
       Form::Text,
       "N",
       "For the random inputs",
       {Check, Fuzz, TargetTable},
       Level::Run,
       [](Settings& to, const Words& words) { to.effort.seed = parse_value(Type::U64, words[0]); },
       [](const Settings& from) {
         return words_of(from.effort.seed == 0 ? "" : std::to_string(from.effort.seed));
       }},
  };
}

std::vector<Option> command_options() {
  const Places verdicts{Check, Rule, Audit, Gate, Fuzz, Merge, Repro};
  Places listings = verdicts;
  listings.push_back(Devices);
  return {
      {"time", Form::Text, "T", "How long (default 1m)", {Fuzz}},
      {"shard", Form::Text, "I/N", "Do one of N parts, which `merge` joins", {Check, Fuzz}},
      {"emit-smt", Form::Text, "DIR", "Write each solver query there", {Check, Rule, Audit}},
      {"save", Form::Text, "DIR", "Write a reproducer for each finding there", {Check}},
      {"ci", Form::Text, "S", "Also write a workflow, for github or gitlab", {Init}},
      {"format", Form::Text, "1", "The manifest's format", {ManifestTop}},
      {"manifest", Form::Text, "FILE", "Default: the nearest modcheck.toml", {Gate, Fuzz, Export}},
      {"corpus",
       Form::Text,
       "DIR",
       "The folder of reproducers. Default: the manifest's, or corpus",
       {Gate, Fuzz, Export, ManifestTop}},
      {"cache", Form::Text, "DIR", "Default: ~/.cache/modcheck", {Gate}},
      {"no-cache", Form::Switch, "", "Check unchanged targets too", {Gate}},
      {"into", Form::Text, "DIR", "The corpus to add to", {Merge}},
      {"target",
       Form::Text,
       "TARGET",
       "Read the files as libFuzzer inputs, and run them on this",
       {Repro}},
      {"out", Form::Text, "FILE", "The binary. The folder FILE.targets goes with it", {Harness}},
      {"out", Form::Text, "FILE", "The pack, whose name ends in .pack", {Pack}},
      {"lang", Form::Text, "L", "c, cpp, cuda, hip, opencl, glsl, llvm or mlir", {Emit}},
      {"adapter",
       Form::Text,
       "NAME",
       "Print a Python adapter instead: numpy, torch, jax, numba, tvm or onnx",
       {Emit}},
      {"onnx", Form::Text, "DIR", "Where the test folders go", {Export}},
      {"jobs", Form::Text, "N", "Cores to use (default all)", verdicts},
      {"json", Form::Switch, "", "Print one JSON document", listings},
      {"html", Form::Text, "FILE", "Also write one self-contained page", verdicts},
      {"junit", Form::Text, "FILE", "Also write JUnit XML", verdicts},
      {"sarif", Form::Text, "FILE", "Also write SARIF", verdicts},
      {"markdown", Form::Text, "FILE", "Also write a Markdown summary", verdicts},
  };
}

}  // namespace

std::span<const Option> all_options() {
  static const std::vector<Option> kOptions = [] {
    std::vector<Option> all;
    for (const auto group : {target_options, rule_options, effort_options, command_options})
      std::ranges::move(group(), std::back_inserter(all));
    return all;
  }();
  return kOptions;
}

}  // namespace modcheck
