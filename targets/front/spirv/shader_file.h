#pragma once

#include <filesystem>
#include <memory>

#include "targets/front/spirv/spirv_module.h"
#include "targets/source.h"

namespace modcheck {

std::string shader_compiler_version();

struct Shader {
  std::unique_ptr<const SpirvModule> module;
  std::filesystem::path binary;
  Dependencies dependencies;
  std::vector<std::string> assumes;
};

/// True for the name of a `.comp`, `.hlsl`, `.spv` or `.spvasm` file.
bool is_shader_file(const std::filesystem::path& path);

/// Compiles, assembles or reads a whole shader, and validates it. Throws InputError.
Shader load_shader(const SourceRequest& request, const std::filesystem::path& folder);

}  // namespace modcheck
