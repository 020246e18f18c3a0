#include "targets/front/device/cuda_flags.h"

#include <fmt/format.h>

#include <boost/algorithm/string.hpp>
#include <boost/tokenizer.hpp>
#include <deque>
#include <optional>
#include <utility>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"

namespace modcheck {

namespace {

using Words = std::vector<std::string>;

enum class Effect : uint8_t {
  /// It changes nothing in the arithmetic of a device function.
  None,
  Architecture,
  Preprocessor,
  Macro,
  Host,
  Mode,
  OptionsFile,
  Forward,
};

/// One of `nvcc --help`.
struct Option {
  std::string_view long_name;
  std::string_view short_name;
  bool takes_value;
  Effect effect;
};

constexpr auto kOptions = std::to_array<Option>({
    {"gpu-architecture", "arch", true, Effect::Architecture},
    {"generate-code", "gencode", true, Effect::Architecture},
    {"cuda-gpu-arch", "cuda-gpu-arch", true, Effect::Architecture},
    {"offload-arch", "offload-arch", true, Effect::Architecture},
    {"define-macro", "D", true, Effect::Preprocessor},
    {"undefine-macro", "U", true, Effect::Preprocessor},
    {"include-path", "I", true, Effect::Preprocessor},
    {"system-include", "isystem", true, Effect::Preprocessor},
    {"pre-include", "include", true, Effect::Preprocessor},
    {"std", "std", true, Effect::Preprocessor},
    {"use_fast_math", "use_fast_math", false, Effect::Mode},
    {"ftz", "ftz", true, Effect::Mode},
    {"prec-div", "prec-div", true, Effect::Mode},
    {"prec-sqrt", "prec-sqrt", true, Effect::Mode},
    {"fmad", "fmad", true, Effect::Mode},
    {"compiler-options", "Xcompiler", true, Effect::Host},
    {"options-file", "optf", true, Effect::OptionsFile},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler", false,
     Effect::Forward},
    {"forward-unknown-opts", "forward-unknown-opts", false, Effect::Forward},
    {"compiler-bindir", "ccbin", true, Effect::Macro},
    {"optimize", "O", true, Effect::Macro},
    {"device-debug", "G", false, Effect::Macro},
    {"device-c", "dc", false, Effect::Macro},
    {"relocatable-device-code", "rdc", true, Effect::Macro},
    {"extensible-whole-program", "ewp", false, Effect::Macro},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", false, Effect::Macro},
    {"extended-lambda", "extended-lambda", false, Effect::Macro},
    {"expt-extended-lambda", "expt-extended-lambda", false, Effect::Macro},
    {"default-stream", "default-stream", true, Effect::Macro},
    {"allow-unsupported-compiler", "allow-unsupported-compiler", false, Effect::Macro},
    {"gpu-code", "code", true, Effect::None},
    {"ptxas-options", "Xptxas", true, Effect::None},
    {"nvlink-options", "Xnvlink", true, Effect::None},
    {"linker-options", "Xlinker", true, Effect::None},
    {"Xcudafe", "Xcudafe", true, Effect::None},
    {"Xfatbin", "Xfatbin", true, Effect::None},
    {"maxrregcount", "maxrregcount", true, Effect::None},
    {"threads", "t", true, Effect::None},
    {"split-compile", "split-compile", true, Effect::None},
    {"compress-mode", "compress-mode", true, Effect::None},
    {"cudart", "cudart", true, Effect::None},
    {"Werror", "Werror", true, Effect::None},
    {"diag-suppress", "diag-suppress", true, Effect::None},
    {"generate-line-info", "lineinfo", false, Effect::None},
    {"debug", "g", false, Effect::None},
    {"compile", "c", false, Effect::None},
    {"ptx", "ptx", false, Effect::None},
    {"cubin", "cubin", false, Effect::None},
    {"fatbin", "fatbin", false, Effect::None},
    {"keep", "keep", false, Effect::None},
    {"library", "l", true, Effect::None},
    {"library-path", "L", true, Effect::None},
    {"generate-dependencies-with-compile", "MD", false, Effect::None},
    {"generate-nonsystem-dependencies-with-compile", "MMD", false, Effect::None},
    {"dependency-output", "MF", true, Effect::None},
    {"output-file", "o", true, Effect::None},
    {"static-global-template-stub", "static-global-template-stub", true, Effect::None},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", true,
     Effect::None},
    {"m64", "m64", false, Effect::None},
    {"disable-warnings", "w", false, Effect::None},
    {"resource-usage", "res-usage", false, Effect::None},
    {"source-in-ptx", "src-in-ptx", false, Effect::None},
    {"dlink-time-opt", "dlto", false, Effect::None},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets", false, Effect::None},
});

Words split(const std::string& text, const char* separators) {
  const boost::escaped_list_separator<char> rules("\\", separators, "\"'");
  Words words;
  try {
    for (const std::string& word : boost::tokenizer(text, rules)) {
      if (!word.empty()) words.push_back(word);
    }
  } catch (const boost::escaped_list_error&) {
    return {text};
  }
  return words;
}

Words from_environment(const char* variable) {
  const char* text = std::getenv(variable);
  return text == nullptr ? Words{} : split(text, " \t");
}

class Reader {
 public:
  explicit Reader(const Words& flags) {
    for (const Words& part :
         {from_environment("NVCC_PREPEND_FLAGS"), flags, from_environment("NVCC_APPEND_FLAGS")})
      words_.append_range(part);
  }

  CudaFlags read() {
    Words others;
    while (!words_.empty()) {
      const std::string word = take();
      if (!read_option(word)) others.push_back(word);
    }
    for (const std::string& word : others) {
      (forwards_ ? flags_.for_host : flags_.for_clang).push_back(word);
      if (word == "-ffp-contract=off" && !forwards_) flags_.fuses = false;
      flags_.is_for_clang = flags_.is_for_clang || word.starts_with("--cuda-");
    }
    sort_host_flags();
    flags_.variants = flags_.architectures;
    // What is said outright comes before what --use_fast_math implies.
    flags_.flushes = flushes_.value_or(flags_.is_fast);
    if (flags_.is_fast) flags_.for_nvcc.emplace_back("--use_fast_math");
    return flags_;
  }

 private:
  std::string take() {
    if (words_.empty()) throw InputError("the last of the compiler's flags lacks its value");
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  bool read_option(const std::string& word) {
    const std::string name = word.substr(0, word.find('='));
    for (const Option& option : kOptions) {
      if (name == fmt::format("--{}", option.long_name) ||
          name == fmt::format("-{}", option.short_name)) {
        apply(option, !option.takes_value ? ""
                      : name == word      ? take()
                                          : word.substr(name.size() + 1));
        return true;
      }
    }
    // A value may follow a one-letter name at once.
    const auto* joined =
        std::ranges::find(kOptions, word.substr(word.empty() ? 0 : 1, 1), &Option::short_name);
    const bool is_joined = joined != kOptions.end() && word.starts_with('-') &&
                           joined->takes_value &&
                           (joined->effect == Effect::Preprocessor ||
                            joined->long_name.starts_with("library") || std::isdigit(word[2]) != 0);
    if (is_joined) apply(*joined, word.substr(2));
    return is_joined;
  }

  /// nvcc puts the host's flags before its own, and the device code sees their macros and headers.
  void sort_host_flags() {
    const Words all = std::exchange(flags_.for_host, {});
    Words seen;
    for (size_t i = 0; i < all.size(); ++i) {
      const std::string& word = all[i];
      const bool is_short =
          word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I");
      const bool takes_next =
          (word == "-include" || word == "-isystem" || (is_short && word.size() == 2)) &&
          i + 1 < all.size();
      (is_short || takes_next ? seen : flags_.for_host).push_back(word);
      if (takes_next && is_short) seen.back() += all[++i];
      if (takes_next && !is_short) seen.push_back(all[++i]);
    }
    flags_.for_preprocessor.insert(flags_.for_preprocessor.begin(), seen.begin(), seen.end());
  }

  void add_architectures(const Option& option, const std::string& value) {
    flags_.is_for_clang = flags_.is_for_clang || option.long_name == option.short_name;
    for (std::string part : split(value, ",")) {
      if (option.short_name == "gencode" && !part.starts_with("arch=")) continue;
      for (const char* prefix : {"arch=", "sm_", "compute_", "lto_"})
        boost::erase_first(part, prefix);
      if (part != "native" && part != "all" && part != "all-major" && std::isdigit(part[0]) == 0)
        throw InputError(
            fmt::format("'{}' names no GPU architecture: write one such as sm_90", value));
      flags_.architectures.push_back(part);
    }
  }

  void add_for_preprocessor(const Option& option, const std::string& value) {
    const std::string flag =
        fmt::format("-{}{}", option.short_name, option.short_name == "std" ? "=" : "");
    // nvcc takes lists, but a macro with parameters or quotes can only be meant whole.
    const bool is_list = value.find_first_of("(\"'\\") == std::string::npos;
    for (const std::string& part : is_list ? split(value, ",") : Words{value}) {
      if (flag.starts_with("-i")) flags_.for_preprocessor.push_back(flag);
      flags_.for_preprocessor.push_back(flag.starts_with("-i") ? part : flag + part);
    }
  }

  void set_mode(std::string_view name, const std::string& value) {
    if (name == "use_fast_math") return void(flags_.is_fast = true);
    if (value != "true" && value != "false")
      throw InputError(fmt::format("--{} takes true or false, not '{}'", name, value));
    flags_.modes[std::string(name)] = value == "true";
    if (name == "ftz") flushes_ = value == "true";
    if (name == "prec-div") flags_.divides_precisely = value == "true";
    if (name == "fmad") flags_.fuses = value == "true";
    // An approximate root is as far from a proof as an approximate quotient.
    if (name == "prec-sqrt" && value == "false") flags_.for_clang.emplace_back("-fapprox-func");
  }

  void apply(const Option& option, const std::string& value) {
    switch (option.effect) {
      case Effect::None: return;
      case Effect::Architecture: return add_architectures(option, value);
      case Effect::Preprocessor: return add_for_preprocessor(option, value);
      case Effect::Mode: return set_mode(option.long_name, value);
      case Effect::Forward: forwards_ = true; return;
      case Effect::Macro:
        return flags_.for_nvcc.push_back(
            fmt::format("--{}{}{}", option.long_name, option.takes_value ? "=" : "", value));
      case Effect::Host:
        for (const std::string& word : split(value, ", ")) flags_.for_host.push_back(word);
        return;
      case Effect::OptionsFile:
        for (const std::string& file : split(value, ",")) {
          if (std::ranges::contains(flags_.files, file)) continue;
          flags_.files.push_back(file);
          const Words more = split(join(split_lines(read_file(file)), " "), " \t");
          words_.insert(words_.begin(), more.begin(), more.end());
        }
    }
  }

  std::deque<std::string> words_;
  CudaFlags flags_;
  std::optional<bool> flushes_;
  bool forwards_ = false;
};

}  // namespace

CudaFlags read_cuda_flags(const Words& flags) { return Reader(flags).read(); }

}  // namespace modcheck
