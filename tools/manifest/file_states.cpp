#include "tools/manifest/file_states.h"

#include <sys/stat.h>

#include <algorithm>
#include <map>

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

const FileStates::Names& FileStates::names_in(const std::string& folder) {
  if (const auto known = names_.find(folder); known != names_.end()) return known->second;
  Names names;
  if (std::error_code missing; fs::is_directory(folder, missing)) {
    names.insert("..");
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
      names.insert(entry.path().filename());
  }
  return names_[folder] = std::move(names);
}

std::string FileStates::state_of(const Dependencies& inputs) {
  std::string state;
  std::set<std::string> folders = inputs.search_folders;
  // `-include` looks in the current folder first.
  folders.insert(".");
  // `#include <a/b.h>` may come to find another `a/b.h`, and any tail of a path may be its
  // spelling.
  std::map<std::string_view, std::vector<std::string_view>> tails_by_first_name;
  for (const std::string& file : inputs.files) {
    state += file + contents(file);
    // `#include "b.h"` looks beside the file that has it first.
    if (is_of_project(file)) folders.insert(fs::path(file).parent_path());
    for (std::string_view tail = file; !tail.empty();) {
      const std::string_view first = tail.substr(0, tail.find('/'));
      tails_by_first_name[first].push_back(tail);
      tail.remove_prefix(std::min(first.size() + 1, tail.size()));
    }
  }
  for (const std::string& folder : folders) {
    const Names& names = names_in(folder);
    for (const auto& [first, tails] : tails_by_first_name) {
      if (!names.contains(first)) continue;
      for (const std::string_view tail : tails) {
        const std::string other = (folder + "/").append(tail);
        if (const std::string& held = contents(other); !held.empty()) state += other + held;
      }
    }
  }
  return digest(state);
}

bool FileStates::probes_for_files(const Dependencies& inputs) {
  return std::ranges::any_of(inputs.files, [](const std::string& file) {
    if (!is_of_project(file)) return false;
    const std::string text = read_file(file);
    return text.contains("__has_include") || text.contains("__has_embed");
  });
}

void FileStates::clear() {
  contents_.clear();
  names_.clear();
}

}  // namespace modcheck
