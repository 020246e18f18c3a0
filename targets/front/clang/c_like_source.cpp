#include "targets/front/clang/c_like_source.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/clang/clang_source.h"
#include "targets/front/clang/device_sources.h"
#include "targets/front/clang/users_compiler.h"
#include "targets/function_choice.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr std::array kTitles{"C", "C++", "CUDA", "HIP", "OpenCL"};

std::string extension_of(const SourceRequest& request) {
  const std::string own = fs::path(request.path).extension();
  return own == ".C" ? ".cpp" : lower_case(own);
}

std::vector<Language> languages_of(const SourceRequest& request, const Flags& flags) {
  if (request.path.empty()) return {Language::Cxx};
  if (request.language) return {*request.language};
  const std::string extension = extension_of(request);
  const std::optional<Language> flagged = language_of(flags);
  if (flagged && !last_flag(flags, "-x").empty()) return {*flagged};
  if (extension == ".cu" || extension == ".cuh") return {Language::Cuda};
  if (extension == ".hip") return {Language::Hip};
  if (extension == ".cl") return {Language::OpenCl};
  if (flagged) return {*flagged};
  // `g++` reads even a `.c` as C++, though its user may not mean it to.
  const bool is_for_cxx = request.compiler.contains("++");
  if (extension == (is_for_cxx ? ".c" : ".h")) return {Language::C, Language::Cxx};
  return {extension == ".c" ? Language::C : Language::Cxx};
}

/// A device's compiler takes nothing from a header that does not address it.
std::vector<Language> device_languages_of(const SourceRequest& request, const Flags& flags,
                                          const Survey& survey) {
  const std::string extension = extension_of(request);
  if ((extension != ".h" && extension != ".hh" && extension != ".hpp") || request.language ||
      !request.compiler.empty() || !last_flag(flags, "-x").empty() ||
      language_of(flags) == Language::C)
    return {};
  const std::string text = read_file(request.path);
  const auto mentions = [&](const char* word) {
    return text.contains(word) || survey.mentions(word);
  };
  std::vector<Language> languages;
  if (mentions("__CUDA") || mentions("__NVCC") || (mentions("__device__") && !mentions("hip/")))
    languages.push_back(Language::Cuda);
  if (mentions("__HIP") || mentions("hip/")) languages.push_back(Language::Hip);
  if (mentions("__OPENCL")) languages.push_back(Language::OpenCl);
  return languages;
}

std::unique_ptr<Source> open_for_cpu(Dialect dialect, const SourceRequest& request,
                                     const fs::path& folder) {
  dialect.flags = {"-x", dialect.is_cxx() ? "c++" : "c"};
  if (request.path.empty()) dialect.flags.emplace_back("-std=gnu++20");
  // GCC fuses across statements, wherever the processor can.
  const Flags& given = dialect.users_flags;
  if (!request.compiler.empty() || !last_flag(given, "-march=").empty() ||
      !last_flag(given, "-mfma").empty())
    dialect.flags.emplace_back("-ffp-contract=fast");
  if (!request.compiler.empty())
    dialect.flags = dialect.flags + Flags{"-fPIC"} + defaults_of_users_compiler(dialect, request);
  dialect.note_unknown_flag(flag_not_understood(dialect.users_flags));
  dialect.real_compilers = [request](const SettledUnit& unit, const Dialect& self, const Flags&) {
    const Flags flags =
        Flags{"-x", self.is_cxx() ? "c++" : "c", "-E"} + without_forced_includes(self.users_flags);
    if (!request.compiler.empty())
      return std::vector{
          preprocessor(request.compiler, users_compiler_command(self, request) + flags)};
    // The checks are all that modcheck's own flags show to Clang's preprocessor.
    if (!unit.mentions("sanitiz") && !unit.mentions("SANITIZ") && !unit.mentions(kLibraryChecks))
      return std::vector<RealCompiler>{};
    return std::vector{preprocessor("Clang", Flags{llvm_tool("clang")} + self.flags + flags)};
  };
  return open_dialects({std::move(dialect)}, request, folder);
}

std::vector<Variant> open_language(Dialect dialect, const SourceRequest& request,
                                   const fs::path& folder, const RunOnDevice& run_on_device) {
  const Language language = dialect.language;
  if (language > Language::OpenCl) throw InputError("--lang takes c, cpp, cuda, hip or opencl");
  if (language > Language::Cxx && !request.compiler.empty())
    throw InputError("--compiler is for C and C++ targets");
  if (!request.compiler.empty() && !find_program(request.compiler))
    throw InputError("--compiler: cannot run " + request.compiler);
  if (language == Language::Cuda) return open_cuda(dialect, request, folder);
  if (language == Language::Hip) return open_hip(dialect, request, folder);
  std::vector<Variant> variants;
  variants.push_back({"", language == Language::OpenCl
                              ? open_opencl(std::move(dialect), request, folder, run_on_device)
                              : open_for_cpu(std::move(dialect), request, folder)});
  return variants;
}

}  // namespace

std::vector<Variant> open_c_like(const SourceRequest& request, const fs::path& folder,
                                 const RunOnDevice& run_on_device) {
  Dialect common;
  Flags flags = expand_flags(request.flags, common.dependencies);
  // A whole compile line may be pasted, with the source in it.
  std::erase_if(flags, [&](const std::string& flag) {
    std::error_code is_no_file;
    return !flag.ends_with(".h") && fs::equivalent(flag, request.path, is_no_file);
  });
  common.users_flags = without_language(flags);
  if (std::getenv("CCC_OVERRIDE_OPTIONS") != nullptr)
    common.doubt = "CCC_OVERRIDE_OPTIONS changes Clang's flags unseen";
  std::vector<std::pair<Language, Variant>> found;
  std::exception_ptr failure;
  // What C++ or a device's language makes of a source says more than that it is not C.
  const auto open = [&](Language language, bool needs_function) {
    common.language = language;
    bool compiles = false;
    try {
      for (Variant& variant :
           open_language(common, request, folder / name(language), run_on_device)) {
        compiles = true;
        if (needs_function) require_candidate(variant.source->functions(), request);
        found.emplace_back(language, std::move(variant));
      }
    } catch (const InputError&) {
      if (!compiles || !failure || language == Language::Cxx) failure = std::current_exception();
    }
    return compiles;
  };
  const std::vector<Language> languages = languages_of(request, flags);
  common.reads_bodies = languages.size() > 1;
  for (const Language language : languages) open(language, languages.size() > 1);
  // A device function whose body Clang rejects is an error, and no reason to leave it out.
  common.reads_bodies = false;
  for (const Language language : device_languages_of(request, flags, *common.survey)) {
    if (open(language, true)) continue;
    common.survey->note_gap(
        fmt::format("it is not built as {}, in which it does not compile here: --lang {} shows why",
                    kTitles[static_cast<size_t>(language)], name(language)));
  }
  if (found.empty()) std::rethrow_exception(failure);
  const bool has_several = found.front().first != found.back().first;
  std::vector<Variant> variants;
  for (auto& [language, variant] : found) {
    if (has_several)
      variant.suffix =
          fmt::format(" as {}{}", kTitles[static_cast<size_t>(language)], variant.suffix);
    variants.push_back(std::move(variant));
  }
  return variants;
}

}  // namespace modcheck
