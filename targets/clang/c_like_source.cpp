#include "targets/clang/c_like_source.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/clang/clang_source.h"
#include "targets/clang/device_sources.h"
#include "targets/clang/users_compiler.h"
#include "targets/function_choice.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

std::vector<Language> languages_of(const SourceRequest& request, const Flags& flags) {
  if (request.path.empty()) return {Language::Cxx};
  if (request.language) return {*request.language};
  const std::string own = fs::path(request.path).extension();
  const std::string extension = own == ".C" ? ".cpp" : lower_case(own);
  const std::optional<Language> flagged = language_of(flags);
  if (flagged && !last_flag(flags, "-x").empty()) return {*flagged};
  if (extension == ".c") return {Language::C};
  if (extension == ".cu" || extension == ".cuh") return {Language::Cuda};
  if (extension == ".hip") return {Language::Hip};
  if (extension == ".cl") return {Language::OpenCl};
  if (extension != ".h") return {flagged.value_or(Language::Cxx)};
  std::vector languages{Language::C, Language::Cxx};
  if (flagged || request.compiler.find("++") != std::string::npos)
    languages = {flagged.value_or(Language::Cxx)};
  if (!request.compiler.empty() || flagged == Language::C) return languages;
  // A device's compiler takes nothing from a header that does not address it.
  const std::string text = read_file(request.path);
  const auto mentions = [&](const char* word) { return text.find(word) != std::string::npos; };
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
  if (!request.compiler.empty())
    dialect.flags = dialect.flags + Flags{"-O2", "-fPIC", "-ffp-contract=fast"};
  dialect.note_unknown_flag(flag_not_understood(dialect.users_flags));
  dialect.real_compilers = [request](const SettledUnit& unit, const Dialect& self, const Flags&) {
    const Flags flags =
        Flags{"-x", self.is_cxx() ? "c++" : "c", "-E"} + without_forced_includes(self.users_flags);
    if (!request.compiler.empty())
      return std::vector{
          preprocessor(request.compiler, users_compiler_command(self, request) + flags)};
    // The sanitizers are all that modcheck's own flags show to Clang's preprocessor.
    if (!unit.mentions("sanitiz") && !unit.mentions("SANITIZ")) return std::vector<RealCompiler>{};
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
  const Flags flags = expand_flags(request.flags, common.dependencies);
  common.users_flags = without_language(flags);
  if (std::getenv("CCC_OVERRIDE_OPTIONS") != nullptr)
    common.doubt = "CCC_OVERRIDE_OPTIONS changes Clang's flags unseen";
  const std::vector<Language> languages = languages_of(request, flags);
  common.reads_bodies = languages.size() > 1;
  std::vector<std::pair<Language, Variant>> found;
  std::exception_ptr failure;
  for (const Language language : languages) {
    common.language = language;
    try {
      for (Variant& variant :
           open_language(common, request, folder / name(language), run_on_device)) {
        if (languages.size() > 1) require_candidate(variant.source->functions(), request);
        found.emplace_back(language, std::move(variant));
      }
    } catch (const InputError&) {
      // What C++ or a device's language makes of it says more than that it is not C.
      failure = std::current_exception();
    }
  }
  if (found.empty()) std::rethrow_exception(failure);
  constexpr std::array kTitles{"C", "C++", "CUDA", "HIP", "OpenCL"};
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
