#pragma once

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>

#include <nlohmann/json.hpp>

#include "oracle/files.h"
#include "oracle/text.h"
#include "targets/process/scratch_folder.h"
#include "targets/run/vulkan/validation_test.h"

namespace modcheck {

struct Outcome {
  /// -1 if it died of a signal.
  int exit_code = -1;
  std::string out;
  std::string err;

  nlohmann::json results() const { return nlohmann::json::parse(out).at("results"); }
  nlohmann::json result() const { return results().at(0); }
  std::string text() const { return out + err; }
};

inline std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
  return stream << "exit code " << outcome.exit_code << "\n" << outcome.text();
}

inline std::filesystem::path source_path(const std::string& relative) {
  return std::filesystem::path(MODCHECK_SOURCE_DIR) / relative;
}

/// An empty folder in which a test acts as a user.
class Sandbox {
 public:
  const std::filesystem::path& path() const { return path_; }
  void write(const std::string& name, std::string_view text) const {
    write_file(path_ / name, text);
  }
  std::string read(const std::string& name) const { return read_file(path_ / name); }

  /// Any program, with the built `modcheck` first on its PATH.
  Outcome execute(const std::vector<std::string>& words,
                  const std::filesystem::path& folder = {}) const {
    const std::filesystem::path out = scratch_.path() / "stdout";
    const std::filesystem::path err = scratch_.path() / "stderr";
    const Descriptor out_file(open(out.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const Descriptor err_file(open(err.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const int status =
        Child(command(words, folder), {{1, out_file.get()}, {2, err_file.get()}}).wait();
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, read_file(out), read_file(err)};
  }

  Outcome modcheck(std::vector<std::string> words, const std::filesystem::path& folder = {}) const {
    words.insert(words.begin(), "modcheck");
    return execute(words, folder);
  }

  std::vector<std::string> command(const std::vector<std::string>& words,
                                   const std::filesystem::path& folder = {}) const {
    std::vector<std::string> all{
        "env",
        "-C",
        path_ / folder,
        "-u",
        "GITHUB_ACTIONS",
        "-u",
        "GITHUB_STEP_SUMMARY",
        "PATH=" + beside_executable("").string() + ":" + std::getenv("PATH"),
        "XDG_CACHE_HOME=" + (scratch_.path() / "cache").string()};
    all.append_range(words);
    return all;
  }

 private:
  ScratchFolder scratch_;
  std::filesystem::path path_ = scratch_.subfolder();
};

/// Checks a command's exit code, and shows its output if that is wrong.
MATCHER_P(ExitsWith, code, "") { return arg.exit_code == code; }

}  // namespace modcheck
