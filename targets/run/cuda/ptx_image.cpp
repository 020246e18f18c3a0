#include "targets/run/cuda/ptx_image.h"

#include <fmt/format.h>

#include <sstream>

#include "oracle/errors.h"
#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/scratch_folder.h"
#include "targets/run/cuda/toolkits.h"

namespace modcheck {
namespace {

/// Such as `90a`.
std::string architecture_of(const std::string& ptx) {
  const std::string target = ptx_directive(ptx, ".target");
  const std::string architecture = target.substr(target.find('_') + 1);
  const size_t digits = std::min(architecture.find_first_not_of("0123456789"), architecture.size());
  if (digits == 0 || digits > 4)
    throw Unavailable("the PTX names no architecture: give it a line such as `.target sm_80`");
  return architecture;
}

}  // namespace

std::optional<std::string> loadable_form(const std::string& ptx, const Card& card) {
  const std::string architecture = architecture_of(ptx);
  if (!card.runs(architecture)) {
    throw Unavailable(fmt::format(
        "PTX for sm_{} does not run on this sm_{} GPU: generate it for sm_{}, or use --device cpu",
        architecture, card.capability, card.capability));
  }
  const std::string suffix =
      std::isdigit(architecture.back()) != 0 ? "" : architecture.substr(architecture.size() - 1);
  const ScratchFolder scratch;
  const std::filesystem::path source = scratch.path() / "kernel.ptx";
  const std::filesystem::path cubin = scratch.path() / "kernel.cubin";
  write_file(source, ptx);
  for (const ToolkitProgram& ptxas : toolkit_programs("ptxas")) {
    // A driver loads the cubins of any toolkit up to the end of its own major release.
    if (ptxas.version / 1000 > card.driver / 1000) continue;
    const std::string target = fmt::format("--gpu-name=sm_{}{}", card.capability, suffix);
    if (run_tool({ptxas.path, target, source, "-o", cubin}).succeeded) return read_file(cubin);
  }
  // The driver also compiles for cards that are newer than the toolkit.
  if (version_number(ptx_directive(ptx, ".version")) <= card.newest_ptx()) return ptx;
  return std::nullopt;
}

std::string ptx_directive(const std::string& ptx, std::string_view name) {
  for (const std::string& line : split_lines(ptx)) {
    std::istringstream words(line.substr(0, line.find("//")));
    for (std::string word; words >> word;) {
      if (word == name && words >> word) return word.substr(0, word.find(','));
    }
  }
  return {};
}

bool is_same_code(const std::string& ptx, const std::string& other) {
  const auto body = [](const std::string& text) {
    std::vector<std::string> lines = split_lines(text);
    std::erase_if(lines, [](const std::string& line) { return line.starts_with(".target"); });
    return lines;
  };
  return body(ptx) == body(other);
}

}  // namespace modcheck
