#include "targets/front/clang/clang_source.h"

#include <fmt/format.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Regex.h>

#include <future>
#include <regex>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/clang/entry_source.h"
#include "targets/front/clang/users_compiler.h"
#include "targets/function_choice.h"
#include "targets/process/child.h"
#include "targets/process/dependency_file.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

/// What a pragma or an attribute asks of GCC, if it changes the meaning. Clang keeps no trace of
/// it.
const char* request_to_gcc(const Target& target) {
  static const llvm::Regex kFastMath(R"(optimize_*[ (]*"[^)]*(Ofast|-math|fp-contract))",
                                     llvm::Regex::Newline);
  static const llvm::Regex kByteOrder(R"(scalar_storage_order_*[ ("]*big)");
  const bool has_floats = target.formula && target.formula->has_floats();
  for (const std::string& file : target.dependencies.files) {
    if (is_installed(file) || is_library(file)) continue;
    const std::string text = read_file(file);
    if (has_floats && kFastMath.match(text)) return "fast-math";
    if (kByteOrder.match(text)) return "another byte order";
  }
  return nullptr;
}

bool is_header(const fs::path& path) {
  const std::string extension = lower_case(path.extension().string());
  return extension == ".h" || extension == ".hh" || extension == ".hpp" || extension == ".cuh";
}

/// Holds an error in a kernel's options, which no other dialect would mend.
struct SameInEveryDialect : std::nested_exception {};

/// The source in one dialect.
class ClangSource : public Source {
 public:
  /// `known` is what this dialect would find if it read the declarations, or null.
  ClangSource(Dialect dialect, SourceRequest request, const fs::path& folder,
              const SettledUnit* known)
      : dialect_(std::move(dialect)), request_(std::move(request)), folder_(folder) {
    for (const auto& [name, text] : dialect_.files) write_file(folder / name, text);
    Flags own{"-isystem", folder / "include"};
    if (dialect_.files.contains("prelude.h")) own = own + Flags{"-include", folder / "prelude.h"};
    if (!dialect_.files.empty()) dialect_.flags = dialect_.flags + own;
    flags_ = clang_flags(dialect_);
    settings_ = {.file = request_.path, .platform_folders = dialect_.platform_folders};
    settings_.platform_folders.push_back(folder);
    if (request_.path.empty()) {
      functions_.push_back({.location = {kExpressionFile, 1}, .shape = Function::Shape::Scalar});
      if (dialect_.users_flags.empty()) return;
    } else {
      flags_ = flags_ + Flags{"-include", as_operand(request_.path)};
    }
    unit_ = known != nullptr ? *known : read_declarations(own);
    settings_.pins = unit_.pins;
    dialect_.survey->add(unit_.report);
    if (!unit_.report.compiles) throw InputError(compile_error(unit_.report, ""));
    if (!request_.path.empty()) list_functions();
  }

  /// Declarations that compile without the SDK, under no condition, are the same with it.
  const SettledUnit* known_with_sdk() const {
    const bool is_own = std::ranges::any_of(unit_.report.functions, [&](const Function& function) {
      return request_.function.empty() || names_function(request_.function, function.name);
    });
    return dialect_.sdk_declares && !unit_.compiler && is_own ? &unit_ : nullptr;
  }

  const std::vector<Function>& functions() const override { return functions_; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    if (unit_.mentions("__INCLUDE_LEVEL__") && !is_header(request_.path))
      throw Unavailable("the code uses __INCLUDE_LEVEL__, and modcheck must include it to call it");
    const bool is_kernel = is_checked_as_kernel(function, request_, contract);
    if (is_kernel && !request_.compiler.empty())
      throw InputError(
          "--compiler takes only `T f(T a, T b)` and array form, with no option for a kernel");
    const std::string kernel =
        is_kernel ? kernel_expression(dialect_, request_, function, contract.type) : "";
    const UnitReport report = is_kernel ? compile_kernel(function, kernel, folder)
                                        : compile_call(function, contract.type, folder);
    const Function& called = request_.path.empty() ? function
                             : is_kernel ? report.callee.value()
                                         : confirm_callee(function, report, contract.type);
    require_no_sdk(function, report, contract.type);
    IrRequest ir{.file = folder / "entry.bc",
                 .entry = kEntryName,
                 .platform = dialect_.platform,
                 .library = [&](bool for_vectors) { return library(for_vectors, folder); },
                 .flags = dialect_.users_flags,
                 .location = called.location,
                 .faults = report.faults,
                 .overlays = report.overlays,
                 .is_from_clang = true,
                 .kernel = is_kernel ? &request_ : nullptr,
                 .signature = called.parameters,
                 .longest = called.longest};
    SourceExcerpts excerpts;
    excerpts.define(kExpressionFile, request_.expression);
    Target target;
    try {
      target = build_ir_target(ir, contract, excerpts, folder);
    } catch (const InputError&) {
      if (is_kernel) throw SameInEveryDialect();
      throw;
    }
    target.language = dialect_.language;
    if (is_kernel) target.launch.value().entry = kernel;
    target.dependencies.add(dependencies(report, folder));
    add_assumptions(report, target);
    if (const char* request = request_to_gcc(target))
      target.withhold_proof(fmt::format("the code asks GCC for {}, which Clang ignores", request));
    if (!request_.compiler.empty())
      build_with_users_compiler(dialect_, request_, function, contract, folder, target);
    if (!unit_.doubt.empty()) distrust_clangs_build(target);
    // GCC's preprocessor alone does not define the macros that this pragma brings.
    if (!request_.compiler.empty() && unit_.compiler && unit_.mentions("pragma GCC target"))
      target.withhold_proof("`#pragma GCC target` may change the code's conditions unseen");
    for (const std::string& doubt : {dialect_.doubt, report.doubt}) {
      if (!doubt.empty()) target.withhold_proof(doubt);
    }
    for (const std::string& name : unit_.report.redefined_builtins) {
      if (name == function.name || !std::ranges::contains(report.users_callees, name)) continue;
      target.withhold_proof(fmt::format(
          "a compiler may call the file's own {0} or the library's, unless it has -fno-builtin-{0}",
          name));
    }
    return target;
  }

 private:
  SettledUnit read_declarations(const Flags& own) const {
    const std::string wanted(trim(request_.function.substr(0, request_.function.find('<'))));
    UnitSettings settings = settings_;
    settings.function = wanted.substr(wanted.rfind(':') + 1);
    settings.skips_bodies = !dialect_.reads_bodies;
    write_file(folder_ / "empty", "");
    return settle_conditions(
        [&](const Pins& pins) {
          settings.pins = pins;
          return run_clang(folder_ / "empty", flags_ + Flags{"-fsyntax-only"}, settings);
        },
        [&](const SettledUnit& unit) {
          const bool needs_sdk = dialect_.sdk_declares && !unit.report.compiles;
          return needs_sdk ? std::vector<RealCompiler>{}
                           : dialect_.real_compilers(unit, dialect_, own);
        },
        folder_);
  }

  void list_functions() {
    functions_ = unit_.report.functions;
    const auto is_wanted = [&](const Function& function) {
      return names_function(request_.function, function.name);
    };
    if (std::ranges::none_of(functions_, is_wanted))
      std::ranges::copy_if(unit_.report.included_functions, std::back_inserter(functions_),
                           is_wanted);
    for (Function& function : functions_) {
      // On a device, only a kernel has a launch to tell what its arrays are for.
      if (dialect_.platform != Platform::Cpu && function.shape == Function::Shape::Array)
        function.shape = Function::Shape::Other;
      if (function.shape != Function::Shape::Kernel || !function.is_template ||
          !is_wanted(function) || request_.template_arguments().empty())
        continue;
      const std::string kernel = kernel_expression(dialect_, request_, function, std::nullopt);
      instance_ = {kernel, compile_kernel(function, kernel, folder_ / "instance")};
      function.usual_type = instance_->second.callee.value().usual_type;
    }
  }

  Flags flags_for_entry() const {
    // Without this, Clang takes a call of the user's own `floor` for the library's.
    Flags flags = flags_;
    for (const std::string& name : unit_.report.redefined_builtins)
      flags.push_back("-fno-builtin-" + name);
    return flags;
  }

  UnitReport compile_call(const Function& function, Type type, const fs::path& folder) const {
    const fs::path unit = folder / "entry";
    const std::string entry = entry_source(dialect_, request_, function, type);
    // A template need not compile at the twin type.
    const bool tries_twin = has_twin(function, type);
    write_file(unit, (tries_twin ? fmt::format("#define {}\n", kTwinEntry) : "") + entry);
    UnitReport report = compile(unit, flags_for_entry());
    if (!report.compiles && tries_twin) {
      write_file(unit, entry);
      report = compile(unit, flags_for_entry());
    }
    if (report.compiles) return report;
    const std::string message = compile_error(report, fmt::format(" at {}", name(type)));
    if (!function.type) throw UnsupportedType(message);
    throw InputError(message);
  }

  UnitReport compile_kernel(const Function& function, const std::string& kernel,
                            const fs::path& folder) const {
    // An instance that was compiled to learn its type is not compiled again.
    if (instance_ && instance_->first == kernel) {
      for (const char* file : {"entry.bc", "entry.d"})
        write_file(folder / file, read_file(folder_ / "instance" / file));
      return instance_->second;
    }
    const auto is_twin = [&](const Function& other) {
      return other.name == function.name && other.id != function.id;
    };
    const bool is_overloaded =
        dialect_.is_cxx() && !function.is_template && std::ranges::any_of(functions_, is_twin);
    const std::string type = function.signature.substr(function.name.size() + 2);
    write_file(
        folder / "entry",
        kernel_entry_source(
            dialect_, is_overloaded ? fmt::format("static_cast<__typeof__({})*>({})", type, kernel)
                                    : kernel));
    UnitReport report = compile(folder / "entry", flags_for_entry(), true);
    const bool guesses = function.is_template && request_.template_arguments().empty();
    if (!report.compiles && guesses)
      throw UnsupportedType(compile_error(
          report, fmt::format(" with the instance {}: give its arguments as in --fn '{}<int, Op>'",
                              kernel, function.name)));
    if (!report.compiles) throw InputError(compile_error(report, ""));
    if (!report.callee || report.callee->name != function.name || !report.callee->parameters)
      throw InputError(
          fmt::format("a macro hides the kernel {} in {}", function.name, request_.label()));
    return report;
  }

  /// Writes `unit`.bc, and the list of what it read as `unit`.d.
  UnitReport compile(const fs::path& unit, const Flags& flags, bool is_kernel = false) const {
    // The driver drops -MD for HIP device code.
    Flags more{"-emit-llvm", "-c", "-o", unit.string() + ".bc"};
    for (const std::string& flag :
         Flags{"-dependency-file", unit.string() + ".d", "-MT", "x", "-sys-header-deps"})
      more = more + Flags{"-Xclang", flag};
    UnitSettings settings = settings_;
    settings.is_kernel = is_kernel;
    return run_clang(unit, flags + more, settings);
  }

  /// `long` and `long long` are one type here, and a template may treat them differently.
  bool has_twin(const Function& function, Type type) const {
    const auto is_generic = [&](const Function& other) {
      return other.name == function.name && other.shape == Function::Shape::Scalar && !other.type;
    };
    return !request_.path.empty() && !is_float(type) && width(type) == 64 &&
           request_.template_arguments().empty() &&
           !function.operand_spelling.ends_with("long long") &&
           std::ranges::any_of(functions_, is_generic);
  }

  /// Clang computes with another value than the real compiler does, so its build shows nothing.
  void distrust_clangs_build(Target& target) const {
    target.withhold_proof(unit_.doubt);
    target.monitor = target.traced = std::nullopt;
    if (!request_.compiler.empty()) return;
    target.subject.reset();
    target.why_not_run = unit_.doubt;
  }

  /// Overload resolution, a conversion or a macro may lead a call away from the function it names.
  const Function& confirm_callee(const Function& function, const UnitReport& report,
                                 Type type) const {
    if (!report.callee || report.is_called_by_macro) {
      throw InputError(fmt::format(
          "a macro hides the function {} in {}: call the one you mean from a function of your own",
          function.name, request_.label()));
    }
    const Function& callee = *report.callee;
    const auto listed = std::ranges::find(functions_, callee.id, &Function::id);
    const bool is_named = listed != functions_.end() && listed->name == function.name &&
                          (!function.type || callee.id == function.id);
    const bool takes_type = callee.operand_spelling.empty() || callee.type == type;
    if (is_named && takes_type) return *listed;
    const std::string message = fmt::format(
        "{} in {} cannot be checked at {}: a call with two such operands goes to\n  {}  {}",
        function.name + request_.template_arguments(), request_.label(), name(type),
        callee.signature, callee.location.text());
    if (!function.type) throw UnsupportedType(message);
    throw InputError(message);
  }

  void require_no_sdk(const Function& function, const UnitReport& report, Type type) const {
    if (!dialect_.sdk_declares) return;
    const bool needs_class =
        !function.type && !function.usual_type && is_float(type) && width(type) == 16;
    if (needs_class || report.calls_platform ||
        std::ranges::any_of(report.users_callees, dialect_.sdk_declares))
      throw InputError("it needs the SDK's headers");
  }

  std::optional<fs::path> library(bool for_vectors, const fs::path& folder) const {
    if (dialect_.library_source.empty()) return std::nullopt;
    write_file(folder / "library", (for_vectors ? "#define WITH_VECTORS\n" : "") +
                                       std::string(dialect_.library_source));
    Dialect alone = dialect_;
    alone.users_flags.clear();
    const UnitReport report = compile(folder / "library", clang_flags(alone));
    if (!report.compiles) throw Unavailable(report.diagnostics);
    return folder / "library.bc";
  }

  Dependencies dependencies(const UnitReport& report, const fs::path& folder) const {
    Dependencies read = files_read(folder / "entry.d", folder.parent_path());
    read.search_folders = report.search_folders;
    std::erase_if(read.search_folders,
                  [&](const std::string& path) { return path.starts_with(folder_.string()); });
    // `#include "x.h"` first looks beside the file that has it.
    for (const std::string& file : read.files) {
      if (!is_installed(file)) read.search_folders.insert(fs::absolute(file).parent_path());
    }
    read.files.insert(llvm_tool("clang"));
    if (unit_.compiler && !unit_.compiler->program.empty())
      read.files.insert(unit_.compiler->program);
    // No list names a file that was looked for in vain.
    read.is_complete =
        read.is_complete && dialect_.doubt.empty() && !unit_.mentions("__has_include");
    read.add(dialect_.dependencies);
    read.add(dialect_.survey->files());
    return read;
  }

  void add_assumptions(const UnitReport& report, Target& target) const {
    std::vector<std::string>& assumes = target.assumes;
    std::ranges::copy(dialect_.assumes + dialect_.survey->gaps(), std::back_inserter(assumes));
    if (!dialect_.architecture.empty() && unit_.mentions(dialect_.architecture_macro))
      assumes.push_back(dialect_.architecture);
    if (unit_.compiler && !unit_.compiler->assumes.empty())
      assumes.push_back(unit_.compiler->assumes);
    if (report.has_constant_branch)
      assumes.emplace_back("a call at run time: the code has a branch for constant expressions");
    if (dialect_.platform == Platform::Cpu && request_.compiler.empty() &&
        (unit_.mentions("__clang") || unit_.mentions("__GNUC")))
      assumes.emplace_back("Clang builds it: the code asks which compiler does, so see --compiler");
  }

  std::string compile_error(const UnitReport& report, std::string_view where) const {
    static const std::regex kOwnInclude("In file included from <built-in>:\\d+:\n");
    return fmt::format(
        "{} does not compile{}. Fix it, or give the compiler's flags after `--`:\n{}",
        request_.label(), where, trim(std::regex_replace(report.diagnostics, kOwnInclude, "")));
  }

  Dialect dialect_;
  SourceRequest request_;
  fs::path folder_;
  Flags flags_;
  UnitSettings settings_;
  SettledUnit unit_;
  std::vector<Function> functions_;
  std::optional<std::pair<std::string, UnitReport>> instance_;
};

/// Opens each dialect only when those before it have failed.
class FirstThatCompiles : public Source {
 public:
  FirstThatCompiles(const std::vector<Dialect>& dialects, const SourceRequest& request,
                    const fs::path& folder) {
    for (const Dialect& dialect : dialects) {
      const fs::path own = folder / std::to_string(sources_.size());
      const auto open = [=, before = sources_.empty() ? Opened() : sources_.back()] {
        return std::make_unique<ClangSource>(dialect, request, own, known_from(before));
      };
      sources_.emplace_back(std::async(std::launch::deferred, open));
    }
    const auto has_candidate = [&](const Source& source) -> const Source* {
      require_candidate(source.functions(), request);
      return &source;
    };
    try {
      listed_ = first_success(has_candidate);
    } catch (const InputError&) {
      // A file that only lacks the function is no error yet.
      listed_ = first_success([](const Source& source) { return &source; });
    }
  }

  const std::vector<Function>& functions() const override { return listed_->functions(); }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    return first_success(
        [&](const Source& source) { return source.build(function, contract, folder); });
  }

 private:
  using Opened = std::shared_future<std::unique_ptr<ClangSource>>;

  static const SettledUnit* known_from(const Opened& before) {
    try {
      return before.valid() ? before.get()->known_with_sdk() : nullptr;
    } catch (const InputError&) {
      return nullptr;
    }
  }

  /// The last failure is the one to report, since later dialects take more.
  template <class Use>
  std::invoke_result_t<Use, const Source&> first_success(Use use) const {
    for (size_t i = 0;; ++i) {
      try {
        return use(*std::shared_future(sources_[i]).get());
      } catch (const InputError&) {
        if (i + 1 == sources_.size()) throw;
      } catch (const SameInEveryDialect& error) {
        error.rethrow_nested();
      }
    }
  }

  std::vector<Opened> sources_;
  const Source* listed_ = nullptr;
};

}  // namespace

std::unique_ptr<Source> open_dialects(std::vector<Dialect> dialects, const SourceRequest& request,
                                      const fs::path& folder) {
  Dialect last = dialects.back();
  if (last.is_cxx() && last_flag(last.flags + last.users_flags, "-std=").empty()) {
    last.flags.emplace_back("-std=gnu++20");
    last.assumes.emplace_back("C++20, since it does not compile as C++17");
    dialects.push_back(std::move(last));
  }
  return std::make_unique<FirstThatCompiles>(dialects, request, folder);
}

}  // namespace modcheck
