// The command line's grammar.

#include <CLI/CLI.hpp>
#include <csignal>

#include "oracle/deadline.h"
#include "tools/cli/commands.h"
#include "tools/cli/completions.h"
#include "tools/cli/publish.h"

namespace modcheck {
namespace {

class CommandLine {
 public:
  CommandLine() : app_("Proves or refutes implementations of % and //.", "modcheck") {
    app_.set_version_flag("--version", version_text);
    app_.require_subcommand(0, 1);
    app_.footer(
        "Exit codes: 0 passed, 1 refuted, 2 bad usage or input, 3 inconclusive.\n"
        "Start with: modcheck check --cxx '((a % b) + b) % b' --type i32");
    add_check();
    add_rule();
    add_audit();
    add_init();
    add_gate();
    add_fuzz();
    add_repro();
    add_merge();
    add_harness();
    add_lookups();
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
      return actions_.at(app_.get_subcommands().front())(arguments_);
    } catch (const std::exception&) {
      return report_failure(arguments_, std::current_exception());
    }
  }

 private:
  using Action = std::function<int(const Arguments&)>;

  CLI::App& command(const char* name, const Action& action, const char* summary,
                    const std::string& examples) {
    CLI::App* command = app_.add_subcommand(name, summary)->footer("Examples:\n" + examples);
    actions_[command] = action;
    return *command;
  }

  /// An option that may be repeated, and never takes the operands after it.
  static CLI::Option* repeated(CLI::App& app, const char* name, std::vector<std::string>& values,
                               const char* hint, const char* help) {
    return app.add_option(name, values, help)->allow_extra_args(false)->option_text(hint);
  }

  static CLI::Option* single(CLI::App& app, const char* name, std::string& value, const char* hint,
                             const char* help) {
    return app.add_option(name, value, help)->option_text(hint);
  }

  void add_operation(CLI::App& app) {
    single(app, "--op", arguments_.op, "OP",
           "floormod (default), floordiv, truncmod, truncdiv, ceildiv, euclidmod or eucliddiv");
    repeated(app, "--type", arguments_.types, "T,...",
             "i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64")
        ->delimiter(',');
  }

  void add_exceptional(CLI::App& app) {
    single(app, "--exceptional", arguments_.exceptional, "P",
           "What b = 0 and INT_MIN / -1 owe: report (default), no-crash or numpy");
  }

  void add_python(CLI::App& app) {
    single(app, "--python", arguments_.python, "EXE",
           "The interpreter for Python targets (default python3)");
  }

  void add_environment(CLI::App& app) {
    single(app, "--env", arguments_.env, "E",
           "Rules for SPIR-V: vulkan (default) or vulkan+maintenance8");
  }

  void add_target_options(CLI::App& app) {
    repeated(app, "--cxx", arguments_.expressions, "EXPR",
             "A C++ expression over a and b, as a target");
    single(app, "--fn", arguments_.function, "F", "The function, if more than one fits");
    add_operation(app);
    app.get_option("--type")->description(app.get_option("--type")->get_description() + ", or all");
    repeated(app, "--assume", arguments_.assumptions, "E",
             "Check only where this holds, as in 'b > 0 and a >= 0'");
    repeated(app, "--allow", arguments_.allowed, "K,...",
             "Tolerate zero-sign, subnormal-flush or large-quotient")
        ->delimiter(',');
    repeated(app, "--divisor", arguments_.divisors, "N,...", "Compile the divisor in as a constant")
        ->delimiter(',');
    add_environment(app);
    add_exceptional(app);
    single(app, "--device", arguments_.device, "D",
           "One of `modcheck devices`, all, or none for the formula alone");
    repeated(app, "--bind", arguments_.bindings, "X=B,...",
             "A kernel's buffers, as in a=0,b=1,out=2")
        ->delimiter(',');
    repeated(app, "--constant", arguments_.constants, "X=V,...",
             "A kernel's push, uniform or specialisation constants")
        ->delimiter(',');
    single(app, "--compiler", arguments_.compiler, "CXX",
           "Run C or C++ as this compiler builds it");
    add_python(app);
  }

  void add_effort_options(CLI::App& app) {
    single(app, "--require", arguments_.require, "complete", "Exit 3 unless proved or exhausted");
    single(app, "--time", arguments_.time, "T",
           "The bound on each check (default 5s, and 30s for an audit)");
    single(app, "--emit-smt", arguments_.query_folder, "DIR", "Write each solver query there");
  }

  void add_shard(CLI::App& app) {
    single(app, "--shard", arguments_.shard, "I/N", "Do one of N parts, which `merge` joins");
  }

  void add_manifest(CLI::App& app) {
    single(app, "--manifest", arguments_.manifest, "FILE", "Default: the nearest modcheck.toml");
    single(app, "--corpus", arguments_.corpus, "DIR", "In place of the manifest's corpus folder");
  }

  void add_seed(CLI::App& app) {
    app.add_option("--seed", arguments_.seed, "For the random inputs")->option_text("N");
  }

  void add_output_options(CLI::App& app) {
    app.add_option("--jobs", arguments_.jobs, "Cores to use (default all)")
        ->check(CLI::Range(1, 4096))
        ->option_text("N");
    app.add_flag("--json", arguments_.json, "Print one JSON document");
    single(app, "--html", arguments_.html, "FILE", "Also write one self-contained page");
    single(app, "--junit", arguments_.junit, "FILE", "Also write JUnit XML");
    single(app, "--sarif", arguments_.sarif, "FILE", "Also write SARIF");
    single(app, "--markdown", arguments_.markdown, "FILE", "Also write a Markdown summary");
  }

  void add_check() {
    CLI::App& app = command(
        "check", run_check, "Prove an implementation, or find the simplest input that breaks it",
        "  modcheck check --cxx '((a % b) + b) % b' --type i32\n"
        "  modcheck check math.hpp --fn floor_div --op floordiv --type i32,i64 -- -Iinclude\n"
        "  modcheck check mod.cpp mod.cu mod.glsl --assume 'b > 0'\n"
        "  modcheck check py:torch.fmod --op truncmod --type all");
    app.add_option("TARGET", arguments_.operands,
                   "Files, py:MODULE.FUNCTION or adapter:NAME. Their flags go after --");
    add_target_options(app);
    repeated(app, "--engine", arguments_.engines, "E,...",
             "Only these of edges, prove, sweep and fuzz")
        ->delimiter(',');
    add_effort_options(app);
    add_seed(app);
    add_shard(app);
    single(app, "--save", arguments_.save, "DIR", "Write a reproducer for each finding there");
    add_output_options(app);
  }

  void add_rule() {
    CLI::App& app = command("rule", run_rule, "Prove or refute rewrite rules",
                            "  modcheck rule '(x*c + y) // c == x + y // c if c > 0'\n"
                            "  modcheck rule simplify.rules --type i32");
    app.add_option("RULE", arguments_.operands,
                   "LEFT == RIGHT if CONDITION, or a file with one to a line");
    repeated(app, "--type", arguments_.types, "T,...",
             "int (unbounded, the default), i32, i64 or another integer type")
        ->delimiter(',');
    add_effort_options(app);
    add_output_options(app);
  }

  void add_audit() {
    CLI::App& app = command("audit", run_audit,
                            "Find divisions and remainders that a whole shader can make undefined",
                            "  modcheck audit conv.comp --assume 'width > 0'\n"
                            "  modcheck audit build/shaders/");
    app.add_option("SHADER", arguments_.operands,
                   ".comp, .spv or .spvasm files, or folders. glslang's flags go after --")
        ->required();
    repeated(app, "--assume", arguments_.assumptions, "E",
             "What holds of constants, buffers and gl_ variables");
    add_environment(app);
    add_effort_options(app);
    add_output_options(app);
  }

  void add_init() {
    CLI::App& app = command(
        "init", run_init, "Write a modcheck.toml, and a CI workflow on request",
        "  modcheck init --ci github\n"
        "  modcheck init src/math.hpp --fn floor_div --op floordiv --type i32,i64 -- -Iinclude");
    app.add_option("TARGET", arguments_.operands,
                   "Source files. Default: functions whose names say that they divide");
    add_target_options(app);
    single(app, "--ci", arguments_.service, "S", "github or gitlab");
  }

  void add_gate() {
    CLI::App& app = command("gate", run_gate, "Check the manifest and its corpus, before a merge",
                            "  modcheck gate --sarif modcheck.sarif --html modcheck.html");
    add_manifest(app);
    single(app, "--cache", arguments_.cache, "DIR", "Default: ~/.cache/modcheck");
    add_python(app);
    app.add_flag("--no-cache", arguments_.no_cache, "Check unchanged targets too");
    add_output_options(app);
  }

  void add_fuzz() {
    CLI::App& app =
        command("fuzz", run_fuzz, "Run a campaign, and save what it finds in the corpus",
                "  modcheck fuzz --time 8h\n"
                "  modcheck fuzz mod.cl --type f32 --corpus corpus --shard 3/8");
    app.add_option("TARGET", arguments_.operands,
                   "Source files, or names from the manifest. Default: all of it");
    add_target_options(app);
    single(app, "--time", arguments_.time, "T", "How long (default 1m)");
    add_seed(app);
    add_shard(app);
    add_manifest(app);
    add_output_options(app);
  }

  void add_merge() {
    CLI::App& app = command("merge", run_merge, "Join shards' corpora and reports",
                            "  modcheck merge shard-* --into corpus");
    app.add_option("DIR", arguments_.operands, "Shards' folders, or what --json printed")
        ->required();
    single(app, "--into", arguments_.output, "DIR", "The corpus to add to")->required();
    add_output_options(app);
  }

  void add_repro() {
    CLI::App& app = command("repro", run_repro, "Replay saved findings",
                            "  modcheck repro corpus/\n"
                            "  modcheck repro crash-0123abcd --target mod.cpp --type i32");
    app.add_option("FILE", arguments_.operands, "Reproducers, or folders of them")->required();
    single(app, "--target", arguments_.target, "TARGET",
           "Read the files as libFuzzer inputs, and run them on this");
    add_target_options(app);
    add_output_options(app);
  }

  void add_harness() {
    CLI::App& app =
        command("harness", run_harness, "Write a standard libFuzzer binary for some targets",
                "  modcheck harness mod.cpp mod.cl mod.glsl --out out/fuzz_mod && out/fuzz_mod "
                "-max_total_time=60");
    app.add_option("TARGET", arguments_.operands, "Source files. Each batch goes to all of them");
    add_target_options(app);
    single(app, "--out", arguments_.output, "FILE",
           "The binary. The folder FILE.targets goes with it")
        ->required();
  }

  void add_lookups() {
    CLI::App& oracle = command("oracle", run_oracle, "Print the right value",
                               "  modcheck oracle --op floordiv --type f64 -- 1.0 0.1");
    oracle.add_option("A_B", arguments_.operands, "The two operands. Put -- before a negative one");
    add_operation(oracle);
    add_exceptional(oracle);

    CLI::App& emit = command("emit", run_emit, "Print a proved implementation",
                             "  modcheck emit --op floormod --type i32 --lang cuda");
    add_operation(emit);
    single(emit, "--lang", arguments_.language, "L",
           "c, cpp, cuda, hip, opencl, glsl, llvm or mlir");
    single(emit, "--adapter", arguments_.adapter, "NAME",
           "Print a Python adapter instead: numpy, torch, jax, numba, tvm or onnx");

    CLI::App& tests =
        command("export", run_export, "Write the edge cases and the corpus as ONNX backend tests",
                "  modcheck export --onnx onnx-tests --type i32,i64");
    single(tests, "--onnx", arguments_.output, "DIR", "Where the test folders go")->required();
    add_operation(tests);
    add_manifest(tests);

    command("devices", run_devices, "List the devices that targets can run on",
            "  modcheck devices")
        .add_flag("--json", arguments_.json, "Print one JSON document");
  }

  void add_completions() {
    const auto print_script = [this](const Arguments& arguments) {
      print(completion_script(app_, arguments.language));
      return 0;
    };
    command("completions", print_script, "Print a shell's completion script",
            "  source <(modcheck completions bash)")
        .add_option("SHELL", arguments_.language, "bash, zsh or fish")
        ->required();
  }

  CLI::App app_;
  Arguments arguments_;
  std::map<const CLI::App*, Action> actions_;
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
