#include "fuzz/request/paths.h"

#include <boost/algorithm/string/split.hpp>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// A flag of Clang, GCC, nvcc or glslang that takes a path: in the next word, or in its own.
struct PathFlag {
  enum class Value : uint8_t {
    Path,
    Header,
    /// A bare name is looked up elsewhere, so a path needs its slash.
    Name,
  };

  std::string_view spelling;
  Value value = Value::Path;
  /// The path may follow with no `=` between.
  bool joins = false;
  bool was_stored_as_typed = true;
};

using enum PathFlag::Value;

/// A spelling comes before any that is a prefix of it.
constexpr auto kPathFlags = std::to_array<PathFlag>({
    {"-include-pch"},
    {"-isystem-after", Path, true},
    {"-I", Path, true, false},
    {"-L", Path, true, false},
    {"-isystem", Path, true, false},
    {"-iquote", Path, true, false},
    {"-idirafter", Path, true, false},
    {"-include", Header, true, false},
    {"-imacros", Header, true, false},
    {"@", Path, true},
    {"-B", Path, true},
    {"-isysroot", Path, true},
    {"-iprefix", Path, true},
    {"-cxx-isystem", Path, true},
    {"-stdlib++-isystem", Path, true},
    {"-ivfsoverlay", Path, true},
    {"--include", Header},
    {"--imacros", Header},
    {"--pre-include", Header},
    {"--include-directory"},
    {"--include-directory-after"},
    {"--include-prefix"},
    {"--include-path"},
    {"--system-include"},
    {"--embed-dir"},
    {"--library-directory"},
    {"--library-path"},
    {"-rpath"},
    {"--sysroot"},
    {"-resource-dir"},
    {"--gcc-toolchain"},
    {"--gcc-install-dir"},
    {"--cuda-path"},
    {"--rocm-path"},
    {"--hip-path"},
    {"--rocm-device-lib-path"},
    {"--config-user-dir"},
    {"--config-system-dir"},
    {"--options-file"},
    {"-optf"},
    {"-fmodule-map-file"},
    {"-fprebuilt-module-path"},
    {"-fprofile-use"},
    {"-fprofile-instr-use"},
    {"-fsanitize-ignorelist"},
    {"--config", Name},
    {"-specs", Name},
    {"-fplugin", Name},
    {"-fpass-plugin", Name},
    {"-ccbin", Name},
    {"--compiler-bindir", Name},
});

std::string moved_name(const NamedPath& program, const MovePath& move) {
  if (!program.text.contains('/')) return program.text;
  const std::string moved = move(program);
  return fs::path(".") / moved;
}

std::string moved_value(const PathFlag& flag, const std::string& value, const MovePath& move) {
  // `-I-` is no folder, and the tool expands `$ORIGIN` and `$SYSROOT` itself.
  if (value.empty() || value == "-" || value.starts_with('$')) return value;
  const NamedPath path{value, flag.value == Header, flag.was_stored_as_typed};
  return flag.value == Name ? moved_name(path, move) : move(path);
}

/// Where the value starts in `word`. Empty if `word` is not this flag with its value.
std::optional<size_t> value_offset(const PathFlag& flag, std::string_view word) {
  const size_t size = flag.spelling.size();
  if (!word.starts_with(flag.spelling) || word.size() == size) return std::nullopt;
  // Clang reads `-I=DIR` as under the sysroot, and nvcc's users write `-isystem=DIR`.
  if (word[size] == '=') return size + 1;
  return flag.joins ? std::optional(size) : std::nullopt;
}

Words moved_flags(Words flags, const MovePath& move) {
  // The flag whose value is still to come.
  const PathFlag* open = nullptr;
  for (std::string& word : flags) {
    if (word == "-Xclang" || word == "-Xpreprocessor" || word == "-Xlinker" || word == "-Xcompiler")
      continue;
    if (open != nullptr) {
      word = moved_value(*std::exchange(open, nullptr), word, move);
    } else if (word.starts_with("-Wp,") || word.starts_with("-Wl,")) {
      Words parts;
      boost::split(parts, word, [](char c) { return c == ','; });
      parts.erase(parts.begin());
      const auto move_part = [&](const NamedPath& path) {
        return move({path.text, path.may_be_header, true});
      };
      word = word.substr(0, 4) + join(moved_flags(parts, move_part), ",");
    } else if (!word.starts_with('-') && !word.starts_with('@')) {
      const bool is_versioned = word.contains(".so.");
      if (is_library(word) || is_versioned) word = move({word, false, is_versioned});
    } else {
      for (const PathFlag& flag : kPathFlags) {
        const std::optional<size_t> offset = value_offset(flag, word);
        if (word == flag.spelling) open = &flag;
        if (offset) word = word.substr(0, *offset) + moved_value(flag, word.substr(*offset), move);
        if (offset || open != nullptr) break;
      }
    }
  }
  return flags;
}

}  // namespace

Words with_paths_moved(const Option& option, Words words, const MovePath& move) {
  if (option.paths == Option::Paths::AmongFlags) return moved_flags(std::move(words), move);
  for (std::string& word : words) {
    if (option.paths == Option::Paths::Source && SourceRequest{word}.is_file()) word = move({word});
    if (option.paths == Option::Paths::Program) word = moved_name({word}, move);
  }
  return words;
}

std::string path_from(const fs::path& folder, const std::string& path) {
  if (fs::path(path).is_absolute()) return path;
  return display_path(fs::weakly_canonical(fs::absolute(folder / ".")) / path);
}

std::string path_for(const fs::path& folder, const std::string& path) {
  const fs::path base = fs::weakly_canonical(fs::absolute(folder / "."));
  const fs::path full = fs::absolute(path).lexically_normal();
  return is_installed(path) && !is_installed(base)
             ? full
             : (fs::weakly_canonical(full.parent_path()) / full.filename())
                   .lexically_relative(base);
}

}  // namespace modcheck
