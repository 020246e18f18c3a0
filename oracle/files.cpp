#include "oracle/files.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <random>

#include "oracle/errors.h"

namespace modcheck {

namespace fs = std::filesystem;

constexpr auto kPartial = ".modcheck-partial";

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

void write_file(const fs::path& path, std::string_view contents, Durability durability) {
  std::error_code error;
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  // A rename would replace a device or a pipe, such as /dev/stdout.
  std::error_code missing;
  const bool in_place = fs::is_symlink(path, missing) || fs::is_other(path, missing);
  thread_local std::mt19937_64 random(std::random_device{}());
  const fs::path partial =
      in_place ? path : path.parent_path() / fmt::format(".{:x}{}", random(), kPartial);
  if (!error) {
    FILE* file = std::fopen(partial.c_str(), "wbe");
    bool written = file != nullptr &&
                   std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                   std::fflush(file) == 0 &&
                   (durability == Durability::InCache || in_place || fsync(fileno(file)) == 0);
    if (file != nullptr) written = std::fclose(file) == 0 && written;
    if (!written) error.assign(errno, std::generic_category());
  }
  if (!error && !in_place) fs::rename(partial, path, error);
  if (!error) return;
  if (!in_place) fs::remove(partial, missing);
  throw InputError(fmt::format("cannot write {}: {}", path.string(), error.message()));
}

void remove_partial_files(const fs::path& folder) {
  // Another process may be writing a younger one.
  const auto limit = fs::file_time_type::clock::now() - std::chrono::minutes(1);
  for (const fs::path& file : files_under(folder)) {
    std::error_code gone;
    if (file.extension() == kPartial && fs::last_write_time(file, gone) < limit)
      fs::remove(file, gone);
  }
}

std::vector<fs::path> files_under(const fs::path& folder) {
  std::vector<fs::path> files;
  if (!fs::exists(folder)) return files;
  // A link to a folder is followed, unless it leads to one that is listed anyway.
  std::vector<fs::path> roots{folder};
  std::vector<std::string> listed{fs::canonical(folder) / ""};
  for (size_t i = 0; i < roots.size(); ++i) {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(roots[i])) {
      std::error_code gone;
      if (!entry.is_directory(gone)) {
        files.push_back(entry.path());
      } else if (entry.is_symlink(gone)) {
        const std::string real = fs::canonical(entry) / "";
        const auto holds_it = [&](const std::string& root) { return real.starts_with(root); };
        if (std::ranges::any_of(listed, holds_it)) continue;
        roots.push_back(entry.path());
        listed.push_back(real);
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

bool is_installed(const fs::path& path) {
  const std::string text = path.lexically_normal();
  return text.starts_with("/usr/") || text.starts_with("/opt/") || text.starts_with("/lib/");
}

bool is_library(const fs::path& path) {
  return path.extension() == ".a" || path.extension() == ".o" || path.extension() == ".so";
}

}  // namespace modcheck
