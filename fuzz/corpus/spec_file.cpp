#include "fuzz/corpus/spec_file.h"

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/lifting/source_excerpts.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// Any other program is looked up on PATH.
bool is_path(const std::string& program) { return program.find('/') != std::string::npos; }

template <class Enum>
void read_name(const TomlTable& table, std::string_view key, Enum& value) {
  table.at(key, [&] { value = parse<Enum>(table.required_text(key)); });
}

}  // namespace

std::vector<std::string> with_paths_moved(std::vector<std::string> flags, const MovePath& move) {
  constexpr std::array kPathOptions{"-I",         "-L",       "-isystem", "-iquote",
                                    "-idirafter", "-include", "-imacros"};
  for (size_t i = 0; i < flags.size(); ++i) {
    const auto* option = std::ranges::find_if(
        kPathOptions, [&](const char* name) { return flags[i].starts_with(name); });

    if (option == kPathOptions.end()) {
      if (is_library(flags[i]) && !flags[i].starts_with('-')) flags[i] = move(flags[i], false);
    } else if (flags[i] != *option) {
      flags[i] = *option + move(flags[i].substr(std::string_view(*option).size()), false);
    } else if (++i < flags.size()) {
      // `-include cmath` names a header on the search path, not a file here.
      flags[i] = move(flags[i], flags[i - 1] == "-include");
    }
  }
  return flags;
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

std::vector<std::string_view> spec_keys() {
  return {"name",   "source", "cxx",      "fn",       "op",          "type",
          "assume", "allow",  "divisor",  "env",      "exceptional", "device",
          "flags",  "bind",   "constant", "compiler", "python"};
}

Request read_spec(const TomlTable& table) {
  const fs::path folder = table.file().parent_path();
  if (table.has("source") == table.has("cxx"))
    table.fail("source", "a target needs either 'source' or 'cxx'");
  Request spec{.name = table.text("name").value_or(""),
                  .source = {.expression = table.text("cxx").value_or(""),
                             .function = table.text("fn").value_or(""),
                             .bindings = table.words("bind"),
                             .constants = table.words("constant")},
                  .contract = {.assume = table.text("assume").value_or("")},
                  .divisors = table.words("divisor"),
                  .device = table.text("device").value_or("")};
  spec.source.path = table.text("source").value_or("");
  if (spec.source.is_file()) spec.source.path = path_from(folder, spec.source.path);
  for (const auto& [key, program] :
       {std::pair{"compiler", &spec.source.compiler}, {"python", &spec.source.python}}) {
    *program = table.text(key).value_or("");
    if (is_path(*program)) *program = fs::absolute(folder / *program).lexically_normal();
  }
  spec.source.flags = with_paths_moved(
      table.words("flags", false), [&](const std::string& path, bool may_be_header) {
        return may_be_header && !fs::exists(folder / path) ? path : path_from(folder, path);
      });
  read_name(table, "op", spec.contract.op);
  read_name(table, "env", spec.contract.env);
  read_name(table, "exceptional", spec.contract.exceptional);
  table.at("type", [&] { spec.set_types(table.words("type")); });
  table.at("allow", [&] { spec.set_allowed(table.words("allow")); });
  return spec;
}

std::string write_spec(const Request& spec, const fs::path& folder) {
  std::string text;
  const auto put = [&](std::string_view key, const auto& value) {
    if (!value.empty()) text += toml_line(key, value);
  };
  const auto names = [](const auto& values) {
    std::vector<std::string> words;
    words.reserve(values.size());
    for (const auto value : values) words.emplace_back(name(value));
    return words;
  };
  const Contract& contract = spec.contract;
  put("name", spec.name);
  put("source", spec.source.is_file() ? path_for(folder, spec.source.path) : spec.source.path);
  put("cxx", spec.source.expression);
  put("fn", spec.source.function);
  put("op", name(contract.op));
  put("type", spec.all_types ? "all" : join(names(spec.types), ","));
  put("assume", contract.assume);
  put("allow", names(contract.allowed));
  put("divisor", join(spec.divisors, ","));
  if (contract.env != Contract{}.env) put("env", name(contract.env));
  if (contract.exceptional != Contract{}.exceptional)
    put("exceptional", name(contract.exceptional));
  put("device", spec.device);
  for (const auto& [key, program] :
       {std::pair{"compiler", spec.source.compiler}, {"python", spec.source.python}}) {
    put(key, is_path(program) ? (fs::path(".") / path_for(folder, program)).string() : program);
  }
  put("bind", spec.source.bindings);
  put("constant", spec.source.constants);
  put("flags",
      with_paths_moved(spec.source.flags, [&](const std::string& path, bool may_be_header) {
        return may_be_header && !fs::exists(path) ? path : path_for(folder, path);
      }));
  return text;
}

}  // namespace modcheck
