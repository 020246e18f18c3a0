#include "targets/front/clang/compiler_flags.h"

#include <fmt/format.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/StringSaver.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

bool matches(const llvm::Regex& pattern, const std::string& flag) { return pattern.match(flag); }

bool takes_value(const std::string& flag) {
  static const llvm::Regex kPattern(
      "^(-[DUILlxo]|-M[FTQ]|-i(nclude|macros|system|quote|dirafter|sysroot)|-target|-mllvm|-X[^=]+|"
      "--(config|sysroot|include|include-directory|define-macro|undefine-macro|language|std|output)"
      ")$");
  return matches(kPattern, flag);
}

/// Each flag, with its value if that is a word of its own.
std::vector<Flags> grouped(const Flags& flags) {
  std::vector<Flags> groups;
  for (size_t i = 0; i < flags.size(); ++i) {
    groups.push_back({flags[i]});
    if (takes_value(flags[i]) && i + 1 < flags.size()) groups.back().push_back(flags[++i]);
  }
  return groups;
}

/// A configuration file has comments, and names other files from its own folder.
Flags read_flags(const fs::path& file, bool is_configuration, int depth, Dependencies& read) {
  constexpr int kDeepest = 32;
  if (depth > kDeepest) throw InputError(file.string() + " includes itself");
  read.files.insert(file);
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  (is_configuration ? llvm::cl::tokenizeConfigFile : llvm::cl::TokenizeGNUCommandLine)(
      join(split_lines(read_file(file)), "\n"), saver, words, false);
  const fs::path folder = is_configuration ? fs::absolute(file).parent_path() : "";
  Flags flags;
  for (const std::string word : words) {
    const std::string flag = replace_all(word, "<CFGDIR>", folder.string());
    flags = std::move(flags) +
            (flag.starts_with('@')
                 ? read_flags(folder / flag.substr(1), is_configuration, depth + 1, read)
                 : Flags{flag});
  }
  return flags;
}

}  // namespace

Flags operator+(Flags first, const Flags& second) {
  first.append_range(second);
  return first;
}

Flags expand_flags(const Flags& flags, Dependencies& read) {
  static const llvm::Regex kOutput(
      "^(-c|-o.*|--output(=.+)?|-MM?D|-MP|-M[FTQ].*|-Wp,-MM?D,[^,]+|--coverage|-pg|-f(profile-("
      "arcs|instr-generate.*"
      ")|test-coverage|coverage-mapping))$");
  // Options of nvcc and Clang that only look like `-oFILE`.
  static const llvm::Regex kLookalike("^-o(dir|pt|bj|ffload|utput-)");
  Flags typed;
  for (const std::string& flag : flags) {
    typed = std::move(typed) +
            (flag.starts_with('@') ? read_flags(flag.substr(1), false, 0, read) : Flags{flag});
  }
  Flags configured;
  Flags rest;
  for (const Flags& group : grouped(typed)) {
    const std::string flag = join(group, "=");
    // Clang looks for a name without a slash in folders of its own.
    if (flag.starts_with("--config=") && flag.contains('/')) {
      configured =
          std::move(configured) + read_flags(flag.substr(flag.find('=') + 1), true, 0, read);
    } else if (!matches(kOutput, group[0]) || matches(kLookalike, group[0])) {
      rest = std::move(rest) + group;
    }
  }
  return configured + rest;
}

std::optional<std::string> flag_not_understood(const Flags& flags) {
  static const llvm::Regex kGeneral(
      "^(-[DUILlxOg].*|-i(nclude|macros)([^-].*)?|-i(system|quote|dirafter|sysroot).*|--?std(=.+)?|"
      "-stdlib=.+|-W|-W[^lpa].*|-W[lpa][^,].*|-w|-v|-ansi|-pedantic(-errors)?|-pthread|-pipe|"
      "-nostd(inc|inc\\+\\+|libinc)|-shared|-static-lib(gcc|stdc\\+\\+)|-rdynamic|-target|"
      "-Wp(,-[DU][^,]+)+|-Wa,.+|-Qunused-arguments|-Wl,(-rpath[,=][^,]+|--(no-)?(as-needed|whole-"
      "archive))|"
      "--(target|sysroot|gcc-toolchain|gcc-install-dir|include|include-directory|define-macro|"
      "undefine-macro|language|cuda-path|rocm-path|hip-path|cuda-gpu-arch|offload-arch)(=.+)?|"
      "--no-cuda-version-check|--cuda-device-only|-cl-.+)$");
  static const llvm::Regex kMachine(
      "^-m((arch|tune|cpu|cmodel|prefer-vector-width)=.+|32|64|sse2?|fpmath=sse|(no-)?(sse[34].*|"
      "ssse3|avx.*|amx.*|fma4?|f16c|bmi2?|popcnt|lzcnt|adx|aes|sha|pclmul|gfni|mmx|movbe|cx16|"
      "crc32|vaes|vpclmulqdq|red-zone|branch-protection=.+|unsafe-fp-atomics|outline-atomics|omit-"
      "leaf-frame-pointer|wavefrontsize64|cumode))$");
  // The sanitizers that are left out can stop code whose behaviour is defined.
  static const llvm::Regex kFeature(
      "^-f(no-)?(pic|PIC|pie|PIE|plt|common|exceptions|cxx-exceptions|rtti|wrapv|trapv|"
      "strict-(aliasing|overflow|enums|return|float-cast-overflow)|(un)?signed-char|short-enums|"
      "short-wchar|builtin(-.+)?|freestanding|hosted|permissive|ms-extensions|gnu89-inline|"
      "gnu-keywords|char8_t|coroutines|declspec|asm|operator-names|sized-deallocation|"
      "threadsafe-statics|elide-constructors|lax-vector-conversions(=.+)?|openmp(-simd|=.+)?|"
      "fast-math|unsafe-math-optimizations|finite-math-only|associative-math|reciprocal-math|"
      "signed-zeros|honor-(nans|infinities)|math-errno|trapping-math|rounding-math|approx-func|"
      "fp-(contract|model|exception-behavior|eval-method)=.+|excess-precision=.+|"
      "denormal-fp-math(-f32)?=.+|trivial-auto-var-init=.+|"
      "inline(-functions)?|unroll-loops|(tree-|slp-)?vectorize|lto(=.+)?|fat-lto-objects|"
      "(function|data)-sections|omit-frame-pointer|optimize-sibling-calls|align-.+|"
      "(asynchronous-)?unwind-tables|stack-(protector(-strong|-all)?|clash-protection)|"
      "cf-protection(=.+)?|semantic-interposition|visibility(=.+|-inlines-hidden)|"
      "max-errors=.+|aligned-(new|allocation)|input-charset=(UTF|utf)-8|ident|debug-types-section|"
      "pch-instantiate-templates|"
      "delete-null-pointer-checks|merge-all-constants|use-ld=.+|standalone-debug|"
      "sanitize-(recover|trap)(=.+)?|sanitize=(,?(undefined|(hw)?address|memory|thread|leak|"
      "fuzzer(-no-link)?|alignment|bool|(array-|local-)?bounds|builtin|enum|float-cast-overflow|"
      "function|integer-divide-by-zero|null|object-size|pointer-overflow|return|shift(-base|-"
      "exponent)?|signed-integer-overflow|unreachable|vla-bound|vptr))+|"
      "(file|debug|macro)-prefix-map=.+|diagnostics-.+|"
      "(color|caret)-diagnostics|(error|template-backtrace)-limit=.+|message-length=.+|"
      "(template|constexpr|bracket)-(depth|steps)[-=].+|"
      "gpu-(rdc|flush-denormals-to-zero|approx-transcendentals|default-stream=.+)|"
      "cuda-(flush-denormals-to-zero|approx-transcendentals)|"
      "hip-fp32-correctly-rounded-divide-sqrt)$");
  for (const Flags& group : grouped(flags)) {
    const std::string& flag = group[0];
    if (flag.starts_with("-fno-sanitize=")) continue;
    const bool is_linked = !flag.starts_with('-') && is_library(flag);
    if (!is_linked && !matches(kGeneral, flag) && !matches(kMachine, flag) &&
        !matches(kFeature, flag))
      return join(group, " ");
  }
  return std::nullopt;
}

std::string last_flag(const Flags& flags, std::string_view prefix) {
  std::string found;
  for (const Flags& group : grouped(flags)) {
    std::string flag = join(group, group[0].starts_with("--") ? "=" : "");
    if (flag.starts_with("--std=")) flag.erase(0, 1);
    if (flag.starts_with("--language=")) flag.replace(0, flag.find('=') + 1, "-x");
    if (flag.starts_with(prefix)) found = flag;
  }
  return found;
}

std::optional<Language> language_of(const Flags& flags) {
  if (const std::string flag = last_flag(flags, "-x"); !flag.empty() && flag != "-xnone")
    return parse<Language>(replace_all(flag.substr(2), "-header", ""));
  const std::string standard = last_flag(flags, "-std=");
  if (standard.empty()) return std::nullopt;
  return standard.contains("++") ? Language::Cxx : Language::C;
}

Flags without_forced_includes(const Flags& flags) {
  static const llvm::Regex kForced("^(-include|--include$|--include=|-imacros)");
  Flags kept;
  for (const Flags& group : grouped(flags)) {
    if (!matches(kForced, group[0])) kept = std::move(kept) + group;
  }
  return kept;
}

Flags without_precompiled_headers(const Flags& flags) {
  Flags kept;
  for (const Flags& group : grouped(flags)) {
    const bool is_include =
        group.size() == 2 && (group[0] == "-include" || group[0] == "--include");
    kept =
        std::move(kept) + (is_include ? Flags{"-Xclang", "-include", "-Xclang", group[1]} : group);
  }
  return kept;
}

Flags without_language(const Flags& flags) {
  Flags kept;
  for (const Flags& group : grouped(flags)) {
    if (last_flag(group, "-x").empty()) kept = std::move(kept) + group;
  }
  return kept;
}

}  // namespace modcheck
