#include "tools/fake_cuda/fake_loader.h"

#include <elf.h>

#include <cstring>
#include <map>
#include <regex>

#include "oracle/files.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {
namespace {

Elf64_Ehdr header_at(const void* address) {
  Elf64_Ehdr header{};
  std::memcpy(&header, address, sizeof header);
  return header;
}

CUresult judge_cubin(const std::string& image, int driver, int card) {
  const Elf64_Ehdr header = header_at(image.data());
  // Version 8 of the ABI moved the architecture, and the toolkit's release to a note.
  const bool is_new = header.e_ident[EI_ABIVERSION] >= 8;
  const int architecture = static_cast<int>(header.e_flags >> (is_new ? 8 : 0) & 0xFF);
  const int major = is_new ? std::stoi(image.substr(image.find("release ") + 8, 2))
                           : static_cast<int>(header.e_version / 10);
  if (major > driver / 1000) return CUDA_ERROR_INVALID_IMAGE;
  const bool fits = architecture / 10 == card / 10 && architecture <= card;
  return fits ? CUDA_SUCCESS : CUDA_ERROR_NO_BINARY_FOR_GPU;
}

CUresult judge_ptx(const std::string& image, int driver, int card) {
  // From the release history in NVIDIA's PTX manual.
  const std::map<int, double> newest{{11080, 7.8}, {12000, 8.0}, {12040, 8.4}, {12050, 8.5},
                                     {12070, 8.6}, {12080, 8.7}, {12090, 8.8}, {13000, 9.0}};
  std::smatch found;
  if (!std::regex_search(image, found, std::regex(R"(\.version (\S+)\s+\.target sm_(\d+))")))
    return CUDA_ERROR_INVALID_PTX;
  if (std::stod(found[1]) > std::prev(newest.upper_bound(driver))->second)
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  if (std::stoi(found[2]) > card) return CUDA_ERROR_INVALID_PTX;
  // The installed ptxas may no longer know so old a card.
  const std::string name = "-arch=sm_" + std::to_string(std::max(card, 75));
  const std::string ptxas = MODCHECK_CUDA_TOOLKIT "/bin/ptxas";
  const ScratchFolder scratch;
  write_file(scratch.path() / "k.ptx", image);
  const ToolResult result =
      run_tool({ptxas, name, scratch.path() / "k.ptx", "-o", scratch.path() / "k.cubin"});
  return result.succeeded ? CUDA_SUCCESS : CUDA_ERROR_INVALID_PTX;
}

}  // namespace

CUresult judge_image(const std::string& image, int driver, int card) {
  return (image.starts_with(ELFMAG) ? judge_cubin : judge_ptx)(image, driver, card);
}

std::string image_at(const void* address) {
  const auto* bytes = static_cast<const char*>(address);
  if (std::strncmp(bytes, ELFMAG, SELFMAG) != 0) return bytes;
  const Elf64_Ehdr header = header_at(address);
  return {bytes, std::max(header.e_shoff + header.e_shnum * header.e_shentsize,
                          header.e_phoff + header.e_phnum * header.e_phentsize)};
}

}  // namespace modcheck
