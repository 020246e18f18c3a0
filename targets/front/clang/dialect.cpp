#include "targets/front/clang/dialect.h"

#include "oracle/files.h"

namespace modcheck {

void Survey::add(const UnitReport& report) {
  const std::scoped_lock lock(mutex_);
  files_.add(report.users_files);
  for (const Directive& directive : report.directives) {
    if (directive.holds && !is_installed(directive.location.file))
      conditions_ += directive.text + "\n";
  }
}

void Survey::note_gap(std::string assumption) {
  const std::scoped_lock lock(mutex_);
  gaps_.push_back(std::move(assumption));
  files_.is_complete = false;
}

std::vector<std::string> Survey::gaps() const {
  const std::scoped_lock lock(mutex_);
  return gaps_;
}

Dependencies Survey::files() const {
  const std::scoped_lock lock(mutex_);
  return files_;
}

bool Survey::mentions(std::string_view text) const {
  const std::scoped_lock lock(mutex_);
  return conditions_.contains(text);
}

Flags clang_flags(const Dialect& dialect) {
  // The plugin drops those that the user's flags define.
  std::string checks =
      "builtin,return,unreachable,array-bounds,vla-bound,bool,enum,signed-integer-overflow";
  // A null reference leaves no trace in the IR until it is used.
  if (dialect.is_cxx()) checks += ",null";
  // OpenCL defines every shift, and gives some value for every conversion.
  if (dialect.platform != Platform::OpenCl) {
    checks += ",float-cast-overflow,shift-exponent";
    // C++20 defines a shift into the sign bit, as compilers always have.
    if (!dialect.is_cxx() || !last_flag(dialect.users_flags, "-std=").empty())
      checks += ",shift-base";
  }
  // Clang marks the ends of lifetimes only when it optimises.
  const std::string level = last_flag(dialect.flags + dialect.users_flags, "-O");
  const bool optimises = !level.empty() && level != "-O0";
  const bool has_libstdcxx = dialect.language == Language::Cxx;
  // Without -fstrict-flex-arrays, no array that ends a struct has its bounds checked.
  // The driver offers no sanitizer for a device, but the front end has them all.
  return dialect.flags + (has_libstdcxx ? Flags{std::string("-D") + kLibraryChecks} : Flags{}) +
         (optimises ? Flags{} : Flags{"-U__OPTIMIZE__", "-D__NO_INLINE__"}) +
         Flags{"-fstrict-flex-arrays=2"} + dialect.users_flags +
         (optimises ? Flags{} : Flags{"-O1"}) +
         Flags{"-w",
               "-ferror-limit=5",
               "-fno-crash-diagnostics",
               "-gline-tables-only",
               "-gcolumn-info",
               "-fno-sanitize=all",
               "-Xclang",
               "-disable-llvm-passes",
               "-Xclang",
               "-fsanitize=" + checks,
               "-Xclang",
               "-fsanitize-trap=" + checks};
}

}  // namespace modcheck
