// Triton's PTX is checked, and not its LLVM IR. The PTX is what runs: it has the back end's formula
// for `%` on floats, and a division in a masked lane is no fault in it.

#include "targets/front/triton/triton_source.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "targets/front/ptx/ptx_source.h"
#include "targets/front/python/python_source.h"
#include "targets/front/triton/triton_script.h"
#include "targets/process/child.h"
#include "targets/routine/source_excerpts.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

std::vector<std::string> strings_in(const llvm::json::Object& answer, llvm::StringRef key) {
  std::vector<std::string> strings;
  for (const llvm::json::Value& value : *answer.getArray(key))
    strings.push_back(value.getAsString()->str());
  return strings;
}

Function triton_function(const llvm::json::Object& entry) {
  const llvm::StringRef role = *entry.getString("role");
  return {.name = entry.getString("name")->str(),
          .signature = entry.getString("signature")->str(),
          .location = {display_path(entry.getString("file")->str()),
                       static_cast<int>(*entry.getInteger("line"))},
          .shape = role == "other" ? Function::Shape::Other : Function::Shape::Kernel,
          .is_helper = role != "kernel"};
}

std::string triton_type(Type type) {
  return is_float(type) && type != Type::BF16 ? fmt::format("fp{}", width(type))
                                              : std::string(name(type));
}

class TritonSource : public Source {
 public:
  TritonSource(SourceRequest request, std::vector<Function> functions, size_t variant)
      : request_(std::move(request)), functions_(std::move(functions)), variant_(variant) {}

  const std::vector<Function>& functions() const override { return functions_; }
  std::string_view backend() const override { return "cuda"; }

  Target build(const Function& function, const Contract& contract,
               const fs::path& folder) const override {
    const fs::path scratch = folder / "triton";
    llvm::json::Array operands;
    for (const std::string& binding : request_.bindings)
      operands.emplace_back(llvm::json::fixUTF8(split_setting(binding).second));
    const llvm::json::Object answer =
        ask_triton(request_,
                   llvm::json::Object{{"function", function.name},
                                      {"variant", variant_},
                                      {"type", triton_type(contract.type)},
                                      {"operands", std::move(operands)}},
                   scratch);
    if (answer.empty()) throw InputError(request_.path + " changed while it was being checked");
    const std::string library = answer.getString("library")->str() + "/";
    std::vector<uint64_t> numbers;
    for (const llvm::json::Value& number : *answer.getArray("numbers"))
      numbers.push_back(number.getAsUINT64().value_or(0));
    const PtxOrigin origin{.parameter_names = strings_in(answer, "parameters"),
                           .lanes = static_cast<uint64_t>(*answer.getInteger("lanes")),
                           .numbers = numbers,
                           .location = function.location,
                           .is_library = [&](const std::string& path) {
                             return path.starts_with(library) || path.starts_with(scratch.string());
                           }};
    // Python code can read anything as it is imported.
    LoweredIr ir{.dependencies = {.files = {request_.path}, .is_complete = false},
                 .assumes = strings_in(answer, "assumes"),
                 .shared_bytes = static_cast<uint32_t>(*answer.getInteger("shared_bytes"))};
    const std::unique_ptr<Source> compiled =
        open_compiled_ptx(request_for_ptx(function, strings_in(answer, "consumed")),
                          scratch / "kernel.ptx", origin, std::move(ir), scratch);
    Target target = compiled->build(compiled->functions().front(), contract, folder);
    target.language.reset();
    return target;
  }

 private:
  /// Without what Python has used.
  SourceRequest request_for_ptx(const Function& function,
                                const std::vector<std::string>& consumed) const {
    SourceRequest rest = request_;
    rest.flags.clear();
    std::erase_if(rest.constants, [&](const std::string& constant) {
      return std::ranges::contains(consumed, split_setting(constant).first);
    });
    if (function.is_helper) rest.bindings = {"a=a_ptr", "b=b_ptr", "out=out_ptr"};
    return rest;
  }

  SourceRequest request_;
  std::vector<Function> functions_;
  size_t variant_;
};

/// Only Python can tell for sure, and most files are not worth starting it for.
bool may_be_triton(const SourceRequest& request) {
  if (!request.is_file() || !find_program(request.python.empty() ? "python3" : request.python))
    return false;
  const std::string text = read_file(request.path);
  return text.contains("triton") && text.contains("jit");
}

}  // namespace

std::vector<Variant> open_triton_or_python(const SourceRequest& request, const fs::path& folder,
                                           const RunOnDevice& /*run_on_device*/) {
  if (request.language) throw InputError("--lang is for headers and other C-like sources");
  std::vector<Variant> variants;
  const llvm::json::Object answer =
      may_be_triton(request) ? ask_triton(request, {}, folder) : llvm::json::Object();
  if (answer.empty()) {
    variants.push_back({"", open_python(request, folder)});
    return variants;
  }
  std::vector<Function> functions;
  for (const llvm::json::Value& entry : *answer.getArray("functions"))
    functions.push_back(triton_function(*entry.getAsObject()));
  for (const std::string& setting : strings_in(answer, "variants")) {
    variants.push_back({setting.empty() ? "" : " with " + setting,
                        std::make_unique<TritonSource>(request, functions, variants.size())});
  }
  return variants;
}

}  // namespace modcheck
