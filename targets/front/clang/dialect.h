#pragma once

#include <map>
#include <mutex>

#include "targets/front/clang/conditions.h"

namespace modcheck {

/// What all attempts to read one source have seen, the failed ones too. Several threads may use it.
class Survey {
 public:
  void add(const UnitReport& report);
  /// For a variant that was left out, which every verdict on the others then assumes.
  void note_gap(std::string assumption);
  std::vector<std::string> gaps() const;
  /// A change to these files could make another language or dialect fit.
  Dependencies files() const;
  /// True if a condition in the project's own files contains this text.
  bool mentions(std::string_view text) const;

 private:
  mutable std::mutex mutex_;
  Dependencies files_;
  std::string conditions_;
  std::vector<std::string> gaps_;
};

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
  std::shared_ptr<Survey> survey = std::make_shared<Survey>();

  bool is_cxx() const { return language != Language::C && language != Language::OpenCl; }
  void note_unknown_flag(const std::optional<std::string>& flag) {
    if (flag) doubt = "the effect of the flag `" + *flag + "` is not known";
  }
};

/// Makes libstdc++ check its preconditions.
constexpr auto kLibraryChecks = "_GLIBCXX_ASSERTIONS";

/// All of Clang's flags but the files. They keep all undefined behaviour visible in unoptimised
/// bitcode, and leave the macros as the user's flags alone would make them.
Flags clang_flags(const Dialect& dialect);

}  // namespace modcheck
