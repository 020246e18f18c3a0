#pragma once

#include <sys/types.h>

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace modcheck {

/// An open file descriptor that closes itself.
class Descriptor {
 public:
  /// Throws Unavailable if `number` reports a failure.
  explicit Descriptor(int number);
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

/// A process in a group of its own, started without a shell. The group is killed with this object.
class Child {
 public:
  /// `descriptors` maps the child's numbers to the parent's. A standard stream that it leaves out
  /// is /dev/null. Throws Unavailable if the program cannot be started.
  Child(const std::vector<std::string>& command, const std::map<int, int>& descriptors);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { finish(); }

  /// Kills whatever is left of the group, and returns the process's wait status.
  int finish();
  int wait();

 private:
  pid_t pid_ = 0;
  std::optional<int> status_;
};

struct ToolResult {
  bool succeeded = false;
  /// Standard output and standard error together.
  std::string output;
};

/// Runs a compiler or a similar tool to its end. Throws Unavailable if it is missing, is
/// interrupted, or takes more than five minutes.
ToolResult run_tool(const std::vector<std::string>& command);

/// The program that `Child` would start for this name.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// A file that was installed or built beside the running program.
std::filesystem::path beside_executable(std::string_view name);

/// A user's path in a form that no tool takes for an option or a response file.
std::string as_operand(const std::string& path);

}  // namespace modcheck
