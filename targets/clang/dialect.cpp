#include "targets/clang/dialect.h"

namespace modcheck {

Flags clang_flags(const Dialect& dialect) {
  // The plugin drops those that the user's flags define.
  std::string checks = "builtin,return,unreachable,array-bounds,bool,enum,signed-integer-overflow";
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
  // The driver offers no sanitizer for a device, but the front end has them all.
  return dialect.flags + (optimises ? Flags{} : Flags{"-U__OPTIMIZE__", "-D__NO_INLINE__"}) +
         dialect.users_flags + (optimises ? Flags{} : Flags{"-O1"}) +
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
