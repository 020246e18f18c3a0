#pragma once

#include <map>

#include "targets/clang/conditions.h"

namespace modcheck {

/// How Clang compiles one variant of a source in a C-like language.
struct Dialect {
  Language language = Language::Cxx;
  Platform platform = Platform::Cpu;
  /// They come before the user's, which override them.
  Flags flags;
  /// The user's, as Clang spells them.
  Flags users_flags;
  /// Files that Clang is given, by name. `prelude.h` is read before the user's file, and those
  /// under `include/` stand in for an SDK's headers.
  std::map<std::string, std::string> files;
  /// Where the SDK's own headers are.
  std::vector<std::string> platform_folders;
  /// Asked only for code that has conditions, with the dialect as Clang has it and the flags that
  /// find `files`. The first one that answers counts.
  std::function<std::vector<RealCompiler>(const SettledUnit&, const Dialect&, const Flags& own)>
      real_compilers;
  /// OpenCL C that defines the built-in functions.
  std::string_view library_source;
  /// If f16 and bf16 are the SDK's classes, the header that declares them.
  std::string half_header;
  /// Set where the SDK is installed, but left out for speed. It tells whether the SDK may declare a
  /// function of this name. Code that could call one is refused, so that the next dialect takes it.
  std::function<bool(const std::string& name)> sdk_declares;
  /// Function bodies are read from the start, to tell whether the source is in this language at
  /// all.
  bool reads_bodies = false;

  std::vector<std::string> assumes;
  /// Assumed by code whose conditions mention `architecture_macro`.
  std::string architecture_macro;
  std::string architecture;
  /// Why nothing may be proved, if something in the flags forbids it.
  std::string doubt;
  Dependencies dependencies;

  bool is_cxx() const { return language != Language::C && language != Language::OpenCl; }
  void note_unknown_flag(const std::optional<std::string>& flag) {
    if (flag) doubt = "the effect of the flag `" + *flag + "` is not known";
  }
};

/// All of Clang's flags but the files. They keep all undefined behaviour visible in unoptimised
/// bitcode, and leave the macros as the user's flags alone would make them.
Flags clang_flags(const Dialect& dialect);

}  // namespace modcheck
