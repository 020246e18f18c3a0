#include "targets/run/cuda/cuda_image.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/run/cuda/image_cache.h"
#include "targets/run/cuda/nvcc_compiler.h"
#include "targets/run/cuda/nvrtc.h"
#include "targets/run/cuda/ptx_image.h"

namespace modcheck {
namespace {

/// What is proved where the user names no architecture.
constexpr int kProvedByDefault = 80;
/// CUDA 13 dropped the architectures before this one.
constexpr int kOldestOfCuda13 = 75;

/// The highest of those that may run. `__CUDA_ARCH__` follows it, not the card.
std::string architecture_for(const CudaOptions& options, const Card& card) {
  if (options.architectures.empty())
    return std::to_string(std::min(kProvedByDefault, card.capability));
  const auto best_of = [&](const std::vector<std::string>& names) {
    std::string best;
    for (const std::string& name : names) {
      const std::string each = std::isdigit(name[0]) != 0 ? name : std::to_string(card.capability);
      if (card.runs(each) && (best.empty() || std::stoi(each) > std::stoi(best))) best = each;
    }
    return best;
  };
  if (std::string best = best_of(options.architectures); !best.empty()) return best;
  const std::string reason = fmt::format("code for sm_{} does not run on this sm_{} GPU",
                                         join(options.architectures, " or sm_"), card.capability);
  if (!best_of(options.variants).empty()) throw EnvironmentLacking(reason);
  throw Unavailable(fmt::format("{}: add -arch=sm_{} to the compiler's flags, or use --device cpu",
                                reason, card.capability));
}

class ImageBuilder {
 public:
  ImageBuilder(CudaUnit unit, const Card& card)
      : unit_(std::move(unit)), card_(card), architecture_(architecture_for(unit_.options, card)) {}

  CudaImage build() const {
    std::string complaints;
    for (const auto find : {nvcc_compilers, nvrtc_compilers}) {
      for (const CudaCompiler& compiler : find()) {
        const std::string name = compiler.name + " " + version_text(compiler.version);
        try {
          CudaImage image = build_with(compiler);
          image.compiler = name;
          return image;
        } catch (const Unavailable& error) {
          complaints += fmt::format("\n{}: {}", name, error.what());
        }
      }
    }
    const int major = is_dropped() ? std::min(card_.driver / 1000, 12) : card_.driver / 1000;
    throw Unavailable(fmt::format(
        "no compiler here builds it for this sm_{} GPU, whose driver is of CUDA {}: set CUDA_PATH "
        "to a CUDA {} toolkit whose nvcc takes the file, or use --device cpu{}",
        card_.capability, version_text(card_.driver), major, complaints));
  }

 private:
  bool is_dropped() const { return std::stoi(architecture_) < kOldestOfCuda13; }

  CudaImage build_with(const CudaCompiler& compiler) const {
    if (is_dropped() && compiler.version >= 13000)
      throw Unavailable("it no longer compiles for sm_" + architecture_);
    if (compiler.version / 1000 > card_.driver / 1000)
      throw Unavailable("the driver is too old for its output");
    CudaImage image = compile(compiler.to_ptx, architecture_);
    const auto is_same_for = [&](int other) {
      return is_same_code(image.code, compile(compiler.to_ptx, std::to_string(other)).code);
    };
    if (unit_.options.architectures.empty() && card_.capability < kProvedByDefault &&
        !is_same_for(kProvedByDefault)) {
      throw Unavailable(fmt::format(
          "it gives other code for sm_{0} than for sm_{1}, which is checked by default. Add "
          "-arch=sm_{0} to the compiler's flags",
          architecture_, kProvedByDefault));
    }
    if (std::optional<std::string> code = loadable_form(image.code, card_))
      return {std::move(*code), image.entry};
    if (!compiler.to_cubin) throw Unavailable("the driver is too old for its PTX");
    // A cubin runs on the later cards of its own major architecture.
    if (std::stoi(architecture_) / 10 == card_.capability / 10)
      return compile(compiler.to_cubin, architecture_);
    if (is_same_for(card_.capability))
      return compile(compiler.to_cubin, std::to_string(card_.capability));
    throw Unavailable(fmt::format(
        "the driver is too old for its PTX, and a cubin for the card would hold other code than "
        "sm_{}'s. Add -arch=sm_{} to the compiler's flags",
        architecture_, card_.capability));
  }

  /// As the front end does, it takes C++20 only where C++17 fails.
  CudaImage compile(const CudaCompiler::Compile& compiler, const std::string& architecture) const {
    const auto is_standard = [](const std::string& flag) { return flag.starts_with("--std="); };
    if (std::ranges::any_of(unit_.options.for_both, is_standard))
      return compiler(unit_, architecture);
    CudaUnit unit = unit_;
    unit.options.for_both.emplace_back("--std=c++17");
    try {
      return compiler(unit, architecture);
    } catch (const Unavailable&) {
      unit.options.for_both.back() = "--std=c++20";
      return compiler(unit, architecture);
    }
  }

  CudaUnit unit_;
  Card card_;
  std::string architecture_;
};

CudaImage image_of_ptx(const std::string& ptx, const std::string& entry, const Card& card) {
  if (std::optional<std::string> code = loadable_form(ptx, card)) return {std::move(*code), entry};
  throw Unavailable(fmt::format(
      "it is PTX {}, and this driver of CUDA {} reads only up to {}: update the driver, set "
      "CUDA_PATH to a CUDA {} toolkit whose ptxas takes the file, or use --device cpu",
      ptx_directive(ptx, ".version"), version_text(card.driver), version_text(card.newest_ptx()),
      card.driver / 1000));
}

}  // namespace

CudaImage cuda_image(const Program& program, const Card& card) {
  return cached_image(program, card, [&] {
    const std::string text = read_file(program.artefact);
    if (program.artefact.ends_with(".ptx")) return image_of_ptx(text, program.entry, card);
    return ImageBuilder({text, program.entry, CudaOptions::from_flags(program.flags)}, card)
        .build();
  });
}

}  // namespace modcheck
