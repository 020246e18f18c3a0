#include "oracle/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <cstring>
#include <fstream>

#include "oracle/errors.h"

namespace modcheck {

namespace fs = std::filesystem;

void require_readable(const fs::path& path) {
  constexpr uintmax_t kMaxSize = 64 << 20;
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (!error && access(path.c_str(), R_OK) != 0) error.assign(errno, std::generic_category());
  if (error) throw InputError(fmt::format("cannot read {}: {}", path.string(), error.message()));
  if (size > kMaxSize) {
    throw InputError(fmt::format("{} is larger than the limit of 64 MiB", path.string()));
  }
}

std::string read_file(const fs::path& path) {
  require_readable(path);
  std::ifstream stream(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(stream), {}};
}

void write_file(const fs::path& path, std::string_view contents) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  const fs::path partial = path.parent_path() / fmt::format(".{}.partial", gettid());
  if (!error) {
    std::ofstream stream(partial, std::ios::binary);
    stream << contents;
    stream.close();
    if (!stream) error.assign(errno, std::generic_category());
  }
  if (!error) fs::rename(partial, path, error);
  if (!error) return;
  const std::string message = fmt::format("cannot write {}: {}", path.string(), error.message());
  fs::remove(partial, error);
  throw InputError(message);
}

}  // namespace modcheck
