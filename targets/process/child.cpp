#include "targets/process/child.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <list>
#include <sstream>

#include "oracle/deadline.h"
#include "oracle/errors.h"

namespace modcheck {

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw Unavailable(fmt::format("cannot open a file: {}", std::strerror(errno)));
}

Descriptor::~Descriptor() { close(number_); }

Child::Child(const std::vector<std::string>& command, const std::map<int, int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  // Copies with high numbers, so that placing one descriptor cannot overwrite another.
  std::list<Descriptor> copies;
  for (const auto& [theirs, ours] : descriptors) {
    const int copy = copies.emplace_back(fcntl(ours, F_DUPFD_CLOEXEC, 16)).get();
    posix_spawn_file_actions_adddup2(&actions, copy, theirs);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);
  const int error =
      posix_spawnp(&pid_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) {
    throw Unavailable(fmt::format("cannot run {}: {}", command[0], std::strerror(error)));
  }
}

int Child::finish() {
  if (!status_) kill(-pid_, SIGKILL);
  return wait();
}

int Child::wait() {
  if (!status_) {
    int status = 0;
    while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
    }
    status_ = status;
  }
  return *status_;
}

ToolResult run_tool(const std::vector<std::string>& command) {
  constexpr size_t kMaxOutput = 256 << 20;
  std::array<int, 2> ends{-1, -1};
  pipe2(ends.data(), O_CLOEXEC);
  const Descriptor reader(ends[0]);
  std::optional<Descriptor> writer(std::in_place, ends[1]);
  Child child(command, {{STDOUT_FILENO, ends[1]}, {STDERR_FILENO, ends[1]}});
  writer.reset();

  ToolResult result;
  const Deadline deadline = after(300);
  std::array<char, 65536> buffer{};
  while (true) {
    if (passed(deadline) || result.output.size() > kMaxOutput) {
      throw Unavailable(fmt::format("{} was stopped before it finished", command[0]));
    }
    pollfd waiting{.fd = reader.get(), .events = POLLIN};
    if (poll(&waiting, 1, 100) <= 0) continue;
    const ssize_t count = read(reader.get(), buffer.data(), buffer.size());
    if (count == 0) break;
    if (count > 0) result.output.append(buffer.data(), count);
  }
  result.succeeded = child.wait() == 0;
  return result;
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders(name.contains('/') || path == nullptr ? "." : path);
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program =
        absolute(std::filesystem::path(folder) / name).lexically_normal();
    if (access(program.c_str(), X_OK) == 0 && is_regular_file(program)) return program;
  }
  return std::nullopt;
}

std::filesystem::path beside_executable(std::string_view name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / name;
}

std::string as_operand(const std::string& path) {
  return path.starts_with('-') || path.starts_with('@') ? "./" + path : path;
}

}  // namespace modcheck
