#include "targets/process/scratch_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "oracle/errors.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "modcheck-scratch-";
constexpr int kOpenFolder = O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;

void remove_if_abandoned(const fs::path& path) {
  // Its maker may not have locked a very new folder yet.
  constexpr time_t kGraceSeconds = 5;
  const int number = open(path.c_str(), kOpenFolder);
  if (number < 0) return;
  const Descriptor folder(number);
  struct stat status{};
  if (fstat(number, &status) == 0 && status.st_uid == geteuid() &&
      time(nullptr) - status.st_mtime > kGraceSeconds && flock(number, LOCK_EX | LOCK_NB) == 0) {
    std::error_code ignored;
    fs::remove_all(path, ignored);
  }
}

fs::path create_folder() {
  std::error_code error;
  const fs::path parent = fs::absolute(fs::temp_directory_path(error), error);
  for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
    if (entry.path().filename().string().starts_with(kPrefix)) remove_if_abandoned(entry.path());
  }
  std::string pattern = parent / fmt::format("{}XXXXXX", kPrefix);
  if (parent.empty() || mkdtemp(pattern.data()) == nullptr) {
    throw Unavailable(fmt::format(
        "cannot make a temporary folder: {}. Set TMPDIR to a writable one", std::strerror(errno)));
  }
  return pattern;
}

}  // namespace

ScratchFolder::ScratchFolder() : path_(create_folder()), lock_(open(path_.c_str(), kOpenFolder)) {
  flock(lock_.get(), LOCK_EX);
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool ScratchFolder::holds(const fs::path& file) {
  return std::ranges::any_of(
      file, [](const fs::path& part) { return part.string().starts_with(kPrefix); });
}

fs::path ScratchFolder::subfolder() {
  fs::path folder = path_ / std::to_string(subfolders_++);
  fs::create_directory(folder);
  return folder;
}

}  // namespace modcheck
