#include "targets/front/device/driver_source.h"

#include <fmt/format.h>

#include <map>
#include <regex>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/device/cuda_kernel.h"
#include "targets/front/device/opencl_kernel.h"

namespace modcheck {

namespace {

std::optional<Type> type_spelled(const std::string& text, Language language) {
  const std::map<std::string, Type> synonyms{{"unsigned int", Type::U32},
                                             {"long long", Type::I64},
                                             {"unsigned long long", Type::U64},
                                             {"half", Type::F16}};
  if (synonyms.contains(text)) return synonyms.at(text);
  for (const Type type : all_of<Type>()) {
    const std::string fixed_width =
        fmt::format("{}int{}_t", is_signed(type) ? "" : "u", width(type));
    if (text == spelling(type, language) || text == cuda_spelling(type) ||
        (!is_float(type) && (text == fixed_width || text == "std::" + fixed_width)))
      return type;
  }
  return std::nullopt;
}

class DriverSource : public Source {
 public:
  DriverSource(SourceRequest request, Language language)
      : request_(std::move(request)), language_(language) {
    static const std::regex kSignature(
        R"((\w+)\(\s*(?:const )?(\w[\w: ]*?) \w+,\s*(?:const )?\2 \w+\s*\))");
    constexpr size_t kLongestLine = 300;
    int number = 0;
    for (const std::string& line : split_lines(read_file(request_.path))) {
      ++number;
      std::smatch match;
      if (line.size() > kLongestLine || trim(line).starts_with("//") ||
          !std::regex_search(line, match, kSignature))
        continue;
      const std::optional<Type> type = type_spelled(match[2], language);
      functions_.push_back({.name = match[1],
                            .signature = match[0],
                            .location = {request_.path, number},
                            .shape = Function::Shape::Scalar,
                            .type = type,
                            .is_helper = line.contains("static"),
                            .operand_spelling = type ? match.str(2) : ""});
    }
  }

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override {
    return language_ == Language::Cuda ? "cuda" : "opencl";
  }

  Target build(const Function& function, const Contract& contract,
               const std::filesystem::path& folder) const override {
    return {.language = language_,
            .location = function.location,
            .subject = language_ == Language::Cuda
                           ? cuda_program(request_, read_cuda_flags(request_.flags), function,
                                          contract, folder)
                           : opencl_program(request_, function, contract, folder),
            .why_no_formula = "the slim build has no LLVM",
            .assumes = {"no undefined behaviour: the slim build compares values only"},
            .why_never_exhausted = "undefined behaviour would go unseen"};
  }

 private:
  SourceRequest request_;
  Language language_;
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Source> open_cuda_for_driver(const SourceRequest& request,
                                             const std::filesystem::path& /*folder*/) {
  return std::make_unique<DriverSource>(request, Language::Cuda);
}

std::unique_ptr<Source> open_opencl_for_driver(const SourceRequest& request,
                                               const std::filesystem::path& /*folder*/) {
  return std::make_unique<DriverSource>(request, Language::OpenCl);
}

}  // namespace modcheck
