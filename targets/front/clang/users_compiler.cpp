#include "targets/front/clang/users_compiler.h"

#include <fmt/format.h>

#include <climits>
#include <map>
#include <sstream>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/clang/entry_source.h"
#include "targets/process/child.h"
#include "targets/process/dependency_file.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

/// What `--compiler` predefines under the user's flags.
std::map<std::string, std::string> users_macros(const Dialect& dialect,
                                                const SourceRequest& request) {
  const ToolResult own = run_tool(
      Flags{request.compiler, "-dM", "-E", "-x", dialect.is_cxx() ? "c++" : "c", "/dev/null"} +
      without_forced_includes(dialect.users_flags));
  std::map<std::string, std::string> macros;
  for (const std::string& line : split_lines(own.output)) {
    std::istringstream words(line);
    std::string directive, macro;
    if (words >> directive >> macro && directive == "#define") words >> macros[macro];
  }
  return macros;
}

/// A library needs -fPIC, but the code must see the macros of the user's own build.
Flags position_flags(const Dialect& dialect, const SourceRequest& request) {
  const auto macros = users_macros(dialect, request);
  Flags flags{"-fPIC"};
  for (const char* macro : {"__PIC__", "__pic__", "__PIE__", "__pie__"}) {
    flags.push_back(fmt::format("-U{}", macro));
    if (macros.contains(macro)) flags.push_back(fmt::format("-D{}={}", macro, macros.at(macro)));
  }
  return flags;
}

/// The standard with this value of `__cplusplus` or `__STDC_VERSION__`. A draft has a lower one.
std::string_view standard_of(long version, bool is_cxx) {
  using Standards = std::map<long, std::string_view>;
  static const Standards kC{{0, "gnu89"},      {199901, "gnu99"}, {201112, "gnu11"},
                            {201710, "gnu17"}, {202311, "gnu23"}, {LONG_MAX, "gnu2y"}};
  static const Standards kCxx{{199711, "gnu++98"},  {201103, "gnu++11"}, {201402, "gnu++14"},
                              {201703, "gnu++17"},  {202002, "gnu++20"}, {202302, "gnu++23"},
                              {LONG_MAX, "gnu++26"}};
  return (is_cxx ? kCxx : kC).lower_bound(version)->second;
}

}  // namespace

Flags defaults_of_users_compiler(const Dialect& dialect, const SourceRequest& request) {
  auto macros = users_macros(dialect, request);
  Flags flags;
  if (macros.empty()) return flags;
  const std::string& version = macros[dialect.is_cxx() ? "__cplusplus" : "__STDC_VERSION__"];
  const std::string_view standard =
      standard_of(std::strtol(version.c_str(), nullptr, 10), dialect.is_cxx());
  // C17 and C++17 are Clang's own.
  if (!standard.ends_with("17") && !std::ranges::contains(dialect.users_flags, "-ansi") &&
      last_flag(dialect.flags + dialect.users_flags, "-std=").empty())
    flags.push_back(fmt::format("-std={}", standard));
  if (!dialect.is_cxx() || macros.contains("__clang__")) return flags;
  const fs::path start = trim(run_tool({request.compiler, "-print-file-name=crtbegin.o"}).output);
  if (start.is_absolute())
    flags.push_back("--gcc-install-dir=" + fs::weakly_canonical(start.parent_path()).string());
  return flags;
}

Flags users_compiler_command(const Dialect& dialect, const SourceRequest& request) {
  Flags command{request.compiler, "-O2", "-w"};
  // The optimiser is there for speed, and must not choose the code's branches.
  if (last_flag(dialect.users_flags, "-O").empty())
    command = command + Flags{"-U__OPTIMIZE__", "-D__NO_INLINE__"};
  if (const std::string standard = last_flag(dialect.flags, "-std="); !standard.empty())
    command.push_back(standard);
  return command;
}

void build_with_users_compiler(const Dialect& dialect, const SourceRequest& request,
                               const Function& function, const Contract& contract,
                               const fs::path& folder, Target& target) {
  const bool is_array = function.shape == Function::Shape::Array;
  Program program{.backend = "cpu",
                  .artefact = folder / "users.so",
                  .entry = kEntryName,
                  .form = is_array ? Program::Form::Array : Program::Form::Scalar};
  std::string text =
      fmt::format("#pragma GCC visibility push(default)\n#define {}\n{}", kUncheckedEntry,
                  entry_source(dialect, request, function, contract.type));
  if (contract.divisor && !is_array) {
    text += entry_with_divisor(dialect, function, contract);
    program.entry += kWithDivisorSuffix;
  }
  write_file(folder / "users_entry", text);
  Flags command = users_compiler_command(dialect, request) + position_flags(dialect, request) +
                  Flags{"-shared",
                        "-fno-semantic-interposition",
                        "-o",
                        program.artefact,
                        "-MD",
                        "-MT",
                        "x",
                        "-MF",
                        folder / "users.d",
                        "-x",
                        dialect.is_cxx() ? "c++" : "c",
                        folder / "users_entry",
                        "-x",
                        "none"} +
                  dialect.users_flags;
  if (!request.path.empty()) command = command + Flags{"-include", as_operand(request.path)};
  const ToolResult result = run_tool(command + Flags{"-lm"});
  if (!result.succeeded) {
    const std::string message =
        fmt::format("{} does not compile with {} at {}:\n{}", request.label(), request.compiler,
                    name(contract.type), trim(result.output));
    if (!function.type) throw UnsupportedType(message);
    throw InputError(message);
  }
  target.subject = program;
  target.assumes.push_back(request.compiler + " gives the source the meaning that Clang does");
  target.dependencies.files.insert(find_program(request.compiler).value());
  if (fs::exists(folder / "users.d"))
    target.dependencies.add(files_read(folder / "users.d", folder.parent_path()));
  // It may be a script that runs any other compiler.
  target.dependencies.is_complete = false;
}

}  // namespace modcheck
