// The command line's grammar.

#include <CLI/CLI.hpp>
#include <csignal>

#include "oracle/deadline.h"
#include "oracle/errors.h"
#include "tools/cli/commands.h"
#include "tools/cli/completions.h"
#include "tools/cli/publish.h"

namespace modcheck {
namespace {

struct Subcommand {
  Place place;
  /// Returns the exit code.
  int (*run)(const Arguments&);
  const char* summary;
  const char* examples;
  /// Null if it takes none.
  const char* operands = nullptr;
  const char* operands_help = nullptr;
  /// The operands and options that it cannot do without.
  std::vector<const char*> required;
};

std::vector<Subcommand> subcommands() {
  return {
      {Place::Check, run_check,
       "Prove an implementation, or find the simplest input that breaks it",
       "  modcheck check --cxx '((a % b) + b) % b' --type i32\n"
       "  modcheck check math.hpp --fn floor_div --op floordiv --type i32,i64 -- -Iinclude\n"
       "  modcheck check mod.cpp mod.cu mod.glsl --assume 'b > 0'\n"
       "  modcheck check py:torch.fmod --op truncmod --type all",
       "TARGET", "Files, py:MODULE.FUNCTION or adapter:NAME. Their flags go after --"},
      {Place::Rule, run_rule, "Prove or refute rewrite rules",
       "  modcheck rule '(x*c + y) // c == x + y // c if c > 0'\n"
       "  modcheck rule simplify.rules --type i32",
       "RULE", "LEFT == RIGHT if CONDITION, or a file with one to a line"},
      {Place::Audit,
       run_audit,
       "Find divisions and remainders that a whole shader can make undefined",
       "  modcheck audit conv.comp --assume 'width > 0'\n"
       "  modcheck audit build/shaders/",
       "SHADER",
       ".comp, .spv or .spvasm files, or folders. glslang's flags go after --",
       {"SHADER"}},
      {Place::Init, run_init, "Write a modcheck.toml, and a CI workflow on request",
       "  modcheck init --ci github\n"
       "  modcheck init src/math.hpp --fn floor_div --op floordiv --type i32,i64 -- -Iinclude",
       "TARGET", "Source files. Default: functions whose names say that they divide"},
      {Place::Gate, run_gate, "Check the manifest and its corpus, before a merge",
       "  modcheck gate --sarif modcheck.sarif --html modcheck.html"},
      {Place::Fuzz, run_fuzz, "Run a campaign, and save what it finds in the corpus",
       "  modcheck fuzz --time 8h\n"
       "  modcheck fuzz mod.cl --type f32 --corpus corpus --shard 3/8",
       "TARGET", "Source files, or names from the manifest. Default: all of it"},
      {Place::Repro,
       run_repro,
       "Replay saved findings",
       "  modcheck repro corpus/\n"
       "  modcheck repro crash-0123abcd --target mod.cpp --type i32",
       "FILE",
       "Reproducers, or folders of them",
       {"FILE"}},
      {Place::Merge,
       run_merge,
       "Join shards' corpora and reports",
       "  modcheck merge shard-* --into corpus",
       "DIR",
       "Shards' folders, or what --json printed",
       {"DIR", "--into"}},
      {Place::Harness,
       run_harness,
       "Write a standard libFuzzer binary for some targets",
       "  modcheck harness mod.cpp mod.cl mod.glsl --out out/fuzz_mod && out/fuzz_mod "
       "-max_total_time=60",
       "TARGET",
       "Source files. Each batch goes to all of them",
       {"--out"}},
      {Place::Pack,
       run_pack,
       "Build a target into one file that the slim build runs",
       "  modcheck pack mod.cu --type i32,i64 --out mod.pack && modcheck check mod.pack --type all",
       "TARGET",
       "A source file",
       {"--out"}},
      {Place::Oracle, run_oracle, "Print the right value",
       "  modcheck oracle --op floordiv --type f64 -- 1.0 0.1", "A_B",
       "The two operands. Put -- before a negative one"},
      {Place::Emit, run_emit, "Print a proved implementation",
       "  modcheck emit --op floormod --type i32 --lang cuda"},
      {Place::Export,
       run_export,
       "Write the edge cases and the corpus as ONNX backend tests",
       "  modcheck export --onnx onnx-tests --type i32,i64",
       nullptr,
       nullptr,
       {"--onnx"}},
      {Place::Devices, run_devices, "List the devices that targets can run on",
       "  modcheck devices"},
  };
}

class CommandLine {
 public:
  CommandLine() : app_("Proves or refutes implementations of % and //.", "modcheck") {
    app_.set_version_flag("--version", version_text);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit codes: 0 passed, 1 refuted, 2 bad usage or input, 3 inconclusive.\n"
        "Start with: modcheck check --cxx '((a % b) + b) % b' --type i32");
    for (const Subcommand& subcommand : subcommands()) add(subcommand);
    add_completions();
  }

  int run(std::vector<std::string> words) {
    const auto dashes = std::ranges::find(words, "--");
    if (dashes != words.end()) arguments_.trailing.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::ParseError& error) {
      const int code = app_.exit(error);
      if (error.get_name() == "ExtrasError")
        std::cerr
            << "A compiler's flags, and a rule or a number that starts with -, go after `--`.\n";
      return code == 0 ? 0 : 2;
    }
    if (app_.get_subcommands().empty()) {
      std::cerr << app_.help();
      return 2;
    }
    try {
      return actions_.at(app_.get_subcommands().front())();
    } catch (const std::exception&) {
      return report_failure(arguments_, std::current_exception());
    }
  }

 private:
  CLI::App& add_command(std::string_view name, const char* summary, const std::string& examples) {
    return *app_.add_subcommand(std::string(name), summary)->footer("Examples:\n" + examples);
  }

  void add(const Subcommand& subcommand) {
    CLI::App& app = add_command(name(subcommand.place), subcommand.summary, subcommand.examples);
    if (subcommand.operands != nullptr)
      app.add_option(subcommand.operands, arguments_.operands, subcommand.operands_help);
    for (const Option& option : all_options()) {
      if (option.is_in(subcommand.place) && option.form != Option::Form::Flags) add(app, option);
    }
    for (const char* needed : subcommand.required) app.get_option(needed)->required();
    actions_[&app] = [this, subcommand] {
      arguments_.command = subcommand.place;
      // Flags that nothing reads would let the user believe that another build was checked.
      if (!arguments_.trailing.empty() && subcommand.place == Place::Gate)
        throw InputError(
            "the gate takes no flags after `--`: give them as `flags` in the manifest");
      return subcommand.run(arguments_);
    };
  }

  void add(CLI::App& app, const Option& option) {
    const std::string flag = "--" + std::string(option.key);
    const std::string help(option.help);
    // An empty value, as from a shell variable that is not set, stands for the default.
    const auto keep = [this, key = option.key](Words words) {
      std::erase(words, "");
      if (!words.empty()) arguments_.options[key] = words;
    };
    if (option.form == Option::Form::Switch) {
      app.add_flag_callback(flag, [this, key = option.key] { arguments_.options[key] = {}; }, help);
      return;
    }
    CLI::Option* added =
        option.form == Option::Form::Text
            ? app.add_option_function<std::string>(
                  flag, [keep](const std::string& word) { keep({word}); }, help)
            : app.add_option_function<Words>(flag, keep, help)->allow_extra_args(false);
    added->option_text(std::string(option.hint));
    if (option.form == Option::Form::List || option.form == Option::Form::Array)
      added->delimiter(',');
  }

  void add_completions() {
    CLI::App& app = add_command("completions", "Print a shell's completion script",
                                "  source <(modcheck completions bash)");
    app.add_option("SHELL", arguments_.operands, "bash, zsh or fish")->required()->expected(1);
    actions_[&app] = [this] {
      print(completion_script(app_, arguments_.operands.at(0)));
      return kPassed;
    };
  }

  CLI::App app_;
  Arguments arguments_;
  std::map<const CLI::App*, std::function<int()>> actions_;
};

/// The first signal winds the work down, so that what is known gets reported. A second one ends it.
void wind_down_on(int signal) {
  struct sigaction action{};
  action.sa_handler = [](int) { interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(signal, &action, nullptr);
}

}  // namespace
}  // namespace modcheck

int main(int argc, char** argv) {
  for (const int signal : {SIGINT, SIGTERM}) modcheck::wind_down_on(signal);
  try {
    return modcheck::CommandLine().run({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << "modcheck: " << error.what() << "\n";
    return 2;
  }
}
