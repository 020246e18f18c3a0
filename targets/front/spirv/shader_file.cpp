#include "targets/front/spirv/shader_file.h"

#include <fmt/format.h>

#include <regex>
#include <spirv-tools/libspirv.hpp>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/front/spirv/glslang.h"
#include "targets/front/spirv/glslang_flags.h"

namespace modcheck {

namespace fs = std::filesystem;

namespace {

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

bool is_shader_file(const fs::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".comp" || extension == ".hlsl" || extension == ".spv" ||
         extension == ".spvasm";
}

Shader load_shader(const SourceRequest& request, const fs::path& folder) {
  const bool is_hlsl = extension_of(request.path) == ".hlsl";
  if (is_hlsl || extension_of(request.path) == ".comp") {
    const GlslInput input{.path = request.path, .flags = GlslangFlags(request.flags).all};
    const CompiledGlsl compiled =
        !is_hlsl
            ? compile_glsl(input, folder)
            : compile_hlsl(input, request.function.empty() ? "main" : request.function, folder);
    return {std::make_unique<const SpirvModule>(read_file(compiled.binary), request.path),
            compiled.binary, compiled.dependencies,
            std::vector<std::string>(
                is_hlsl ? 1 : 0,
                "glslang compiles it: for another compiler, such as DXC, give the .spv file")};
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
