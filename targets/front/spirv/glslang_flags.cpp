#include "targets/front/spirv/glslang_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "oracle/errors.h"

namespace modcheck {

namespace {

enum class FlagUse : uint8_t { Compiles, HidesFunctions, Prints };

/// What follows a flag's name.
enum class Value : uint8_t {
  None,
  /// The rest of the same word, which is not empty.
  Joined,
  NextWord,
  /// An optional stage, and then numbers.
  Bindings,
};

struct KnownFlags {
  FlagUse effect;
  Value value;
  std::vector<std::string_view> names;
};

const KnownFlags* find_known(std::string_view flag) {
  static const std::vector<KnownFlags> kKnown{
      {FlagUse::Compiles, Value::Joined, {"-D", "-U", "-I", "-V", "-P"}},
      {FlagUse::Compiles,
       Value::NextWord,
       {"--define-macro", "--D", "--undef-macro", "--U", "--target-env", "--client", "-S",
        "--glsl-version"}},
      {FlagUse::Compiles,
       Value::None,
       {"-V",
        "-g",
        "-Od",
        "-l",
        "-t",
        "-C",
        "-R",
        "-r",
        "--relaxed-errors",
        "-w",
        "--suppress-warnings",
        "--auto-map-bindings",
        "--amb",
        "--auto-map-locations",
        "--aml",
        "--keep-uncalled",
        "--ku",
        "--nan-clamp",
        "--no-storage-format",
        "--nsf",
        "--hlsl-offsets",
        "--invert-y",
        "--iy",
        "--spirv-val",
        "--enhanced-msgs"}},
      {FlagUse::Compiles,
       Value::Bindings,
       {"--shift-ssbo-binding", "--sbb", "--ssb", "--shift-UBO-binding", "--shift-ubo-binding",
        "--sub", "--shift-image-binding", "--sib", "--shift-sampler-binding",
        "--shift-texture-binding", "--stb"}},
      {FlagUse::HidesFunctions, Value::None, {"-g0", "-Os"}},
      {FlagUse::HidesFunctions,
       Value::NextWord,
       {"-e", "--entry-point", "--source-entrypoint", "--sep"}},
      {FlagUse::Prints,
       Value::None,
       {"-gV", "-gVS", "--quiet", "-s", "-x", "-H", "-i", "-q", "--spirv-dis"}},
      {FlagUse::Prints, Value::NextWord, {"-o", "--depfile", "--vn", "--variable-name"}}};
  const auto known = std::ranges::find_if(kKnown, [&](const KnownFlags& group) {
    return std::ranges::any_of(group.names, [&](std::string_view name) {
      return group.value == Value::Joined ? flag.starts_with(name) && flag != name : flag == name;
    });
  });
  return known == kKnown.end() ? nullptr : &*known;
}

/// The flag that starts `words`, with its values.
std::span<const std::string> whole_flag(std::span<const std::string> words, Value value) {
  if (value == Value::NextWord && words.size() == 1)
    throw InputError(fmt::format("glslang's flag {} needs a value", words[0]));
  size_t size = value == Value::NextWord ? 2 : 1;
  while (value == Value::Bindings && size < words.size() && !words[size].starts_with('-')) ++size;
  return words.first(size);
}

/// Another stage has other defaults, and OpenGL has other rules.
bool leaves_vulkan_compute(std::span<const std::string> flag) {
  if (flag[0] == "-S") return flag[1] != "comp";
  return (flag[0] == "--target-env" || flag[0] == "--client") && flag[1].starts_with("opengl");
}

}  // namespace

GlslangFlags::GlslangFlags(const std::vector<std::string>& flags) {
  for (std::span<const std::string> rest = flags; !rest.empty();) {
    const KnownFlags* known = find_known(rest[0]);
    if (known == nullptr) {
      throw InputError(fmt::format(
          "modcheck does not know what glslang's flag '{}' does to a shader: leave it out, or "
          "compile the shader yourself and give the .spv file",
          rest[0]));
    }
    const std::span<const std::string> flag = whole_flag(rest, known->value);
    rest = rest.subspan(flag.size());
    if (leaves_vulkan_compute(flag)) {
      throw InputError(
          fmt::format("'{} {}': modcheck takes only Vulkan's compute shaders", flag[0], flag[1]));
    }
    if (known->effect != FlagUse::Prints) all.append_range(flag);
    if (known->effect == FlagUse::Compiles) keeping_functions.append_range(flag);
    if (flag[0].starts_with("-I")) include_folders.push_back(flag[0].substr(2));
    if (flag[0] == "--glsl-version") version = flag[1];
    optimises = optimises || flag[0] == "-Os";
  }
}

}  // namespace modcheck
