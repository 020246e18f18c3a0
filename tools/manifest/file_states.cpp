#include "tools/manifest/file_states.h"

#include <sys/stat.h>

#include <algorithm>

#include "oracle/digest.h"
#include "oracle/errors.h"
#include "oracle/files.h"

namespace modcheck {
namespace {

namespace fs = std::filesystem;

/// A project may itself lie under /usr/src or /opt.
bool is_of_project(const std::string& file) {
  static const std::string kHere = fs::current_path() / "";
  return !file.starts_with('/') || !is_installed(file) || (kHere != "/" && file.starts_with(kHere));
}

}  // namespace

const std::string& FileStates::contents(const std::string& path) {
  if (const auto known = contents_.find(path); known != contents_.end()) return known->second;
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return contents_[path];
  std::string held = file_digest(path);
  // Unlike the time of modification, this one cannot be carried over by `mv` or `cp -p`.
  stat(path.c_str(), &status);
  const auto changed = std::chrono::seconds(status.st_ctim.tv_sec) +
                       std::chrono::nanoseconds(status.st_ctim.tv_nsec);
  if (changed >= start_.time_since_epoch()) throw Unavailable(path + " changed during the run");
  return contents_[path] = std::move(held);
}

/// `#include <a/b.h>` may come to find another `a/b.h`, and any tail of a path may be its spelling.
std::string FileStates::look_alikes(const std::string& folder, const std::string& file) {
  const std::string path = "/" + file;
  const std::string base = folder.empty() ? "." : folder;
  std::string state;
  for (size_t slash = 0; slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string other = base + path.substr(slash);
    if (const std::string& held = contents(other); !held.empty()) state += other + held;
  }
  return state;
}

std::string FileStates::state_of(const Dependencies& inputs) {
  std::string state;
  std::set<std::string> folders = inputs.search_folders;
  // `-include` looks in the current folder first.
  folders.insert(".");
  for (const std::string& file : inputs.files) {
    state += file + contents(file);
    // `#include "b.h"` looks beside the file that has it first.
    if (is_of_project(file)) folders.insert(fs::path(file).parent_path());
  }
  for (const std::string& folder : folders) {
    ByPath& known = look_alikes_[folder];
    for (const std::string& file : inputs.files) {
      auto found = known.find(file);
      if (found == known.end()) found = known.emplace(file, look_alikes(folder, file)).first;
      state += found->second;
    }
  }
  return digest(state);
}

bool FileStates::probes_for_files(const Dependencies& inputs) {
  return std::ranges::any_of(inputs.files, [](const std::string& file) {
    if (!is_of_project(file)) return false;
    const std::string text = read_file(file);
    return text.find("__has_include") != std::string::npos ||
           text.find("__has_embed") != std::string::npos;
  });
}

void FileStates::clear() {
  contents_.clear();
  look_alikes_.clear();
}

}  // namespace modcheck
