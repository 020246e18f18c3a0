#pragma once

#include <filesystem>
#include <vector>

#include "targets/dependencies.h"

namespace modcheck {

/// The version of a file that states none.
constexpr auto kDefaultGlslVersion = "#version 450";

struct GlslInput {
  std::string path;
  /// They have passed `GlslangFlags`.
  std::vector<std::string> flags;
  /// Our own text, around the user's.
  std::string before;
  std::string after;
};

struct CompiledGlsl {
  std::filesystem::path binary;
  /// The file, and all that it includes.
  std::vector<std::string> sources;
  Dependencies dependencies;
  /// The file's own `#version` line, or nothing.
  std::string version;
};

/// Compiles the user's GLSL as a compute shader, with its own line numbers. Throws InputError.
CompiledGlsl compile_glsl(const GlslInput& input, const std::filesystem::path& folder);

/// The same for HLSL, with this function as the entry point.
CompiledGlsl compile_hlsl(const GlslInput& input, const std::string& entry,
                          const std::filesystem::path& folder);

}  // namespace modcheck
