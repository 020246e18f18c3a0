#include "targets/spirv/shader_file.h"

#include <fmt/format.h>

#include <regex>
#include <spirv-tools/libspirv.hpp>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/child.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

constexpr auto kGlslCopy = "kernel.comp";

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

/// Also lists the line of each instruction.
std::string assemble(const std::string& path, std::vector<int>& places) {
  static const std::regex kVersion(R"(; Version: 1\.([0-6])\s*)");
  constexpr std::array kVersions{
      SPV_ENV_UNIVERSAL_1_0, SPV_ENV_UNIVERSAL_1_1, SPV_ENV_UNIVERSAL_1_2, SPV_ENV_UNIVERSAL_1_3,
      SPV_ENV_UNIVERSAL_1_4, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6};
  spv_target_env version = SPV_ENV_UNIVERSAL_1_3;
  const std::vector<std::string> lines = split_lines(read_file(path));
  for (size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (line.starts_with("Op") || line.starts_with('%')) places.push_back(static_cast<int>(i + 1));
    std::smatch match;
    if (lines[i].size() < 40 && std::regex_match(lines[i], match, kVersion))
      version = kVersions[std::stoi(match[1])];
  }
  spvtools::SpirvTools tools(version);
  std::string complaint;
  tools.SetMessageConsumer(
      [&](spv_message_level_t, const char*, const spv_position_t& at, const char* text) {
        complaint = fmt::format("{}:{}:{}: {}", path, at.line + 1, at.column + 1, text);
      });
  std::vector<uint32_t> words;
  if (!tools.Assemble(join(lines, "\n"), &words, SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS))
    throw InputError(complaint);
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

}  // namespace

std::string shader_compiler_version() { return run_tool({"glslangValidator", "--version"}).output; }

fs::path compile_glsl(const SourceRequest& request, std::string_view before, std::string_view after,
                      const fs::path& folder) {
  static const std::regex kVersion(R"(\s*#\s*version\b.*)");
  std::vector<std::string> lines = split_lines(read_file(request.path));
  std::string version = "#version 450";
  for (std::string& line : lines) {
    if (line.size() < 100 && std::regex_match(line, kVersion)) version = std::exchange(line, "");
  }
  const fs::path shader = folder / kGlslCopy;
  write_file(
      shader,
      fmt::format("{}\n#extension GL_GOOGLE_include_directive : enable\n{}#line 1 \"{}\"\n{}\n{}",
                  version, before, std::regex_replace(request.path, std::regex("[\"\n\r]"), "?"),
                  join(lines, "\n"), after));

  fs::path binary = folder / "kernel.spv";
  std::vector<std::string> command{"glslangValidator",
                                   "--target-env",
                                   "vulkan1.1",
                                   "-g",
                                   "--quiet",
                                   "-I" + fs::absolute(request.path).parent_path().string(),
                                   "-o",
                                   binary};
  std::ranges::copy(request.flags, std::back_inserter(command));
  command.push_back(shader);
  const ToolResult result = run_tool(command);
  if (result.succeeded) return binary;
  throw InputError(
      fmt::format("{} does not compile. Fix it, or give glslang's flags after `--`:\n{}",
                  request.path, trim(replace_all(result.output, shader.string() + "\n", ""))));
}

Dependencies files_of(const SpirvModule& module, const SourceRequest& request,
                                  const fs::path& folder) {
  std::vector<std::string> files = module.source_files();
  std::erase(files, (folder / kGlslCopy).string());
  files.push_back(request.path);
  return {.files = {files.begin(), files.end()}};
}

bool is_shader_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".comp" || extension == ".spv" || extension == ".spvasm";
}

Shader load_shader(const SourceRequest& request, const fs::path& folder) {
  if (extension_of(request.path) == ".comp") {
    const fs::path binary = compile_glsl(request, "", "", folder);
    auto module = std::make_unique<const SpirvModule>(read_file(binary), request.path);
    Dependencies inputs = files_of(*module, request, folder);
    return {std::move(module), binary, std::move(inputs)};
  }
  std::vector<int> lines;
  const std::string bytes = extension_of(request.path) == ".spvasm" ? assemble(request.path, lines)
                                                                    : read_file(request.path);
  write_file(folder / "kernel.spv", bytes);
  return {std::make_unique<const SpirvModule>(bytes, request.path, lines),
          folder / "kernel.spv",
          {.files = {request.path}}};
}

}  // namespace modcheck
