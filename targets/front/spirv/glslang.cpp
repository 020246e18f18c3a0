#include "targets/front/spirv/glslang.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/spirv/glslang_flags.h"
#include "targets/front/spirv/shader_file.h"
#include "targets/process/child.h"
#include "targets/process/dependency_file.h"

namespace modcheck {

namespace {

namespace fs = std::filesystem;

constexpr auto kCompiler = "glslangValidator";

/// Takes the `#version` line out of a text. Only comments may come before it.
std::string take_version(std::string& text) {
  const auto skip_blanks = [&](size_t from) { return text.find_first_not_of(" \t\n\v\f", from); };
  size_t start = skip_blanks(0);
  while (start != std::string::npos && text[start] == '/') {
    const std::string_view closer = text.compare(start, 2, "/*") == 0 ? "*/" : "\n";
    const size_t end = text.find(closer, start + 2);
    start = end == std::string::npos ? end : skip_blanks(end + closer.size());
  }
  if (start == std::string::npos || text[start] != '#') return {};
  const size_t size = text.find_first_of("/\n", start) - start;
  std::string line = text.substr(start, size);
  if (!trim(std::string_view(line).substr(1)).starts_with("version")) return {};
  text.erase(start, size);
  return std::string(trim(line));
}

Dependencies dependencies_of(const GlslInput& input, const std::vector<std::string>& sources) {
  const std::optional<fs::path> compiler = find_program(kCompiler);
  Dependencies found{.is_complete = compiler.has_value()};
  for (const std::string& file : sources) {
    found.files.insert(file);
    found.search_folders.insert(fs::absolute(file).parent_path());
  }
  for (const std::string& folder : GlslangFlags(input.flags).include_folders)
    found.search_folders.insert(fs::absolute(folder));
  if (compiler) found.files.insert(*compiler);
  return found;
}

/// Compiles `start` and then `text`, which has the lines of the user's file.
CompiledGlsl compile_copy(const GlslInput& input, const std::string& start, const std::string& text,
                          const std::vector<std::string>& defaults, const fs::path& folder) {
  CompiledGlsl compiled{.binary = folder / "kernel.spv"};
  std::string shown_path = input.path;
  std::ranges::replace_if(
      shown_path, [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '?');

  // glslang looks for an include beside the copy first. With as many empty folders above the copy
  // as the original has, not even `../../x.h` can be found there.
  const fs::path home = fs::absolute(input.path).parent_path();
  fs::path copy = folder;
  for ([[maybe_unused]] const fs::path& part : fs::weakly_canonical(home)) copy /= "_";
  copy /= "modcheck-copy.comp";
  // The blank line ends a last line that a backslash continues.
  write_file(copy, fmt::format("{}{}#line 1 \"{}\"\n{}\n\n{}", start, input.before, shown_path,
                               text, input.after));

  const fs::path rule = folder / "kernel.d";
  // Of two flags that conflict the later one counts, so these are only defaults.
  std::vector<std::string> command{kCompiler, "--target-env", "vulkan1.1", "-g",
                                   "-I" + home.string()};
  command.append_range(defaults);
  std::ranges::copy(input.flags, std::back_inserter(command));
  command.insert(command.end(), {"--quiet", "--depfile", rule, "-o", compiled.binary, copy});
  const ToolResult result = run_tool(command);
  if (!result.succeeded) {
    throw InputError(
        fmt::format("{} does not compile. Fix it, {}or give glslang's flags after `--`:\n{}",
                    input.path, defaults.empty() ? "" : "name its entry point with --fn, ",
                    trim(replace_all(result.output, copy.string() + "\n", ""))));
  }
  compiled.sources = read_prerequisites(rule);
  std::ranges::replace(compiled.sources, copy.string(), input.path);
  compiled.dependencies = dependencies_of(input, compiled.sources);
  return compiled;
}

}  // namespace

std::string shader_compiler_version() { return run_tool({kCompiler, "--version"}).output; }

CompiledGlsl compile_glsl(const GlslInput& input, const fs::path& folder) {
  std::string text = join(split_lines(read_file(input.path)), "\n");
  const std::string version = take_version(text);
  const std::string start = fmt::format("{}\n#extension GL_GOOGLE_include_directive : enable\n",
                                        version.empty() ? kDefaultGlslVersion : version);
  CompiledGlsl compiled = compile_copy(input, start, text, {}, folder);
  compiled.version = version;
  return compiled;
}

CompiledGlsl compile_hlsl(const GlslInput& input, const std::string& entry,
                          const fs::path& folder) {
  // Registers of different classes, such as t0 and u0, must not become one binding.
  return compile_copy(input, "", join(split_lines(read_file(input.path)), "\n"),
                      {"-D", "-e", entry, "--auto-map-bindings", "--hlsl-iomap",
                       "--shift-UAV-binding", "100", "--shift-cbuffer-binding", "200"},
                      folder);
}

}  // namespace modcheck
