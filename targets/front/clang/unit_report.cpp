#include "targets/front/clang/unit_report.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/clang/entry_source.h"
#include "targets/process/child.h"
#include "targets/process/toolchain.h"
#include "targets/routine/ir_module.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;
using llvm::json::Object;

std::string text_at(const Object& object, const char* key) {
  return object.getString(key).value_or("").str();
}

bool truth_at(const Object& object, const char* key) {
  return object.getBoolean(key).value_or(false);
}

int number_at(const Object& object, const char* key) {
  return static_cast<int>(object.getInteger(key).value_or(0));
}

std::vector<std::string> texts_at(const Object& object, const char* key) {
  std::vector<std::string> texts;
  if (const llvm::json::Array* list = object.getArray(key)) {
    for (const llvm::json::Value& text : *list) texts.emplace_back(*text.getAsString());
  }
  return texts;
}

std::vector<const Object*> objects_at(const Object& object, const char* key) {
  std::vector<const Object*> objects;
  if (const llvm::json::Array* list = object.getArray(key)) {
    for (const llvm::json::Value& value : *list) objects.push_back(value.getAsObject());
  }
  return objects;
}

/// Empty for a template. A part that cannot be passed is left out, and named in `obstacle`.
std::optional<KernelSignature> read_signature(const Object& function) {
  if (function.getArray("parameters") == nullptr) return std::nullopt;
  KernelSignature signature{.label = text_at(function, "name")};
  for (const Object* parameter : objects_at(function, "parameters")) {
    const auto number = static_cast<uint32_t>(signature.interface.arguments.size());
    if (truth_at(*parameter, "is_local")) {
      signature.interface.arguments.push_back({Argument::Form::Local, Argument::kLocalBytes});
      continue;
    }
    signature.interface.arguments.push_back(
        {.size = static_cast<uint32_t>(number_at(*parameter, "size"))});
    const auto parts = objects_at(*parameter, "parts");
    for (const Object* part : parts) {
      const std::string type = text_at(*part, "type");
      const bool is_array = truth_at(*part, "is_array");
      if (type.empty() && !is_array) {
        signature.obstacle = fmt::format(
            "its parameter `{}` has the type {}, and a kernel can be given only pointers, numbers "
            "of up to 64 bits, and structs of those",
            text_at(*part, "name"), text_at(*part, "spelling"));
        continue;
      }
      signature.add({.name = text_at(*part, "name"),
                     .other_names = parts.size() == 1 ? std::vector{std::to_string(number)}
                                                      : std::vector<std::string>{},
                     .type = type.empty() ? Type::U8 : parse<Type>(type),
                     .is_array = is_array,
                     .argument = number,
                     .offset = static_cast<uint32_t>(number_at(*part, "offset"))},
                    {.lanes = static_cast<uint32_t>(std::max(number_at(*part, "lanes"), 1)),
                     .is_typed = !type.empty(),
                     .is_truth = truth_at(*part, "is_truth")});
    }
  }
  return signature;
}

Function read_function(const Object& object) {
  const std::string shape = text_at(object, "shape");
  const std::string type = text_at(object, "type");
  const int length_bits = number_at(object, "length_bits");
  Function function{.name = text_at(object, "name"),
                    .signature = text_at(object, "signature"),
                    .location = {display_path(text_at(object, "file")), number_at(object, "line")},
                    .shape = shape == "scalar"   ? Function::Shape::Scalar
                             : shape == "array"  ? Function::Shape::Array
                             : shape == "kernel" ? Function::Shape::Kernel
                                                 : Function::Shape::Other,
                    .type = type.empty() ? std::nullopt : std::optional(parse<Type>(type)),
                    .is_helper = truth_at(object, "is_helper"),
                    .operand_spelling = text_at(object, "spelling"),
                    .id = text_at(object, "id"),
                    .is_template = truth_at(object, "is_template"),
                    .takes_mutable_reference = truth_at(object, "takes_mutable_reference"),
                    .parameters = read_signature(object)};
  if (length_bits > 0 && length_bits < 64) function.longest = (uint64_t{1} << length_bits) - 1;
  if (function.shape == Function::Shape::Kernel && function.parameters)
    function.usual_type = function.parameters->usual_type();
  return function;
}

void read_unsequenced(const Object& object, UnitReport& report) {
  const auto place = [&](const char* key) {
    const llvm::json::Array& numbers = *object.getArray(key);
    return Location{display_path(text_at(object, "file")),
                    static_cast<int>(*numbers[0].getAsInteger()),
                    static_cast<int>(*numbers[1].getAsInteger())};
  };
  const std::string name = text_at(object, "name");
  if (truth_at(object, "is_certain")) {
    report.faults.push_back({fmt::format("{} is changed and used in no fixed order", name),
                             place("begin"), place("end")});
  } else {
    report.doubt = fmt::format("the code may change and use {} in no fixed order ({})", name,
                               place("begin").text());
  }
}

void read_report(const Object& object, UnitReport& report) {
  for (const Object* overlay : objects_at(object, "overlays"))
    report.overlays[*overlay->getInteger("size")] = *overlay->getInteger("alignment");
  for (const Object* directive : objects_at(object, "directives")) {
    if (const auto file = directive->getString("included")) {
      if (file->empty()) report.users_files.is_complete = false;
      if (!file->empty()) report.users_files.files.insert(file->str());
      continue;
    }
    report.directives.push_back({text_at(*directive, "text"),
                                 directive->getBoolean("holds"),
                                 {text_at(*directive, "file"), number_at(*directive, "line")},
                                 static_cast<size_t>(number_at(*directive, "offset")),
                                 text_at(*directive, "macro")});
  }
  for (const std::string& folder : texts_at(object, "search_folders"))
    report.search_folders.insert(folder);
  for (const Object* function : objects_at(object, "functions")) {
    (truth_at(*function, "is_listed") ? report.functions : report.included_functions)
        .push_back(read_function(*function));
  }
  report.redefined_builtins = texts_at(object, "redefined_builtins");
  if (const Object* callee = object.getObject("callee")) report.callee = read_function(*callee);
  report.is_called_by_macro = truth_at(object, "is_called_by_macro");
  report.calls_platform = truth_at(object, "calls_platform");
  report.has_constant_branch = truth_at(object, "has_constant_branch");
  if (const Object* fault = object.getObject("unseen_fault")) {
    report.doubt = fmt::format("the code {} ({}:{})", text_at(*fault, "what"),
                               display_path(text_at(*fault, "file")), number_at(*fault, "line"));
  }
  report.users_callees = texts_at(object, "users_callees");
  for (const Object* found : objects_at(object, "unsequenced")) read_unsequenced(*found, report);
}

}  // namespace

UnitReport run_clang(const fs::path& unit, const Flags& flags, const UnitSettings& settings) {
  if (!llvm::json::isUTF8(settings.file))
    throw InputError(settings.file + ": Clang needs a path in UTF-8");
  llvm::json::Array pins;
  for (const auto& [place, holds] : settings.pins)
    pins.push_back(Object{{"file", place.first}, {"offset", place.second}, {"holds", holds}});
  const std::string settings_file = unit.string() + ".json";
  const std::string report_file = settings_file + ".report";
  write_file(settings_file,
             printed(llvm::json::Value(Object{{"file", settings.file},
                                              {"function", settings.function},
                                              {"entry", kEntryName},
                                              {"platform_folders", settings.platform_folders},
                                              {"skips_bodies", settings.skips_bodies},
                                              {"is_kernel", settings.is_kernel},
                                              {"pins", std::move(pins)}})));
  fs::remove(report_file);
  const ToolResult result = run_tool(
      Flags{llvm_tool("clang"), "-fplugin=" + beside_executable("modcheck-clang.so").string(),
            "-Xclang", "-plugin-arg-modcheck", "-Xclang", settings_file} +
      without_precompiled_headers(flags) + Flags{unit});
  UnitReport report{.compiles = result.succeeded, .diagnostics = result.output};
  if (!result.succeeded && !fs::exists(report_file)) return report;
  read_report(*llvm::cantFail(llvm::json::parse(read_file(report_file))).getAsObject(), report);
  return report;
}

}  // namespace modcheck
