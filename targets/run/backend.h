#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "targets/run/launcher.h"

namespace modcheck {

/// A failing call, for a backend to turn into a program of the user's own language.
struct ScriptRequest {
  const Program& program;
  const Device& device;
  const Contract& contract;
  const Call& call;
  Pair pair;
  /// Why there was no value. Skipped if there was a wrong one.
  Stop::Reason reason = Stop::Reason::Skipped;
};

/// Among a device's capabilities if it refuses a second process.
constexpr std::string_view kOneProcessAtATime = "one process at a time";

/// One way to run code, and what the rest of modcheck may know of it.
struct Backend {
  enum class Host : uint8_t {
    /// Machine code in the worker itself.
    Native,
    /// Another process, which watches for its own hangs and may restart within a batch.
    Interpreter,
    /// A driver, which compiles the code for one of its devices.
    Driver,
  };

  /// The form of modcheck's own kernel around `T f(T, T)`.
  struct Wrapper {
    /// Values are `(a, b, out, n)`. Storage is a, b and out at bindings 0, 1 and 2, with no n.
    Argument::Form arrays = Argument::Form::Value;
    /// Threads in a block. It is fixed, since some drivers compile again for each size.
    uint32_t block = 64;
  };

  bool is_native() const { return host == Host::Native; }
  bool has_devices() const { return host == Host::Driver; }

  std::string_view name;
  Host host = Host::Driver;
  std::unique_ptr<Runner> (*open)(const Program&, const Contract&) = nullptr;
  std::vector<Device> (*devices)() = nullptr;
  /// A program that shows the failure without modcheck, or nothing.
  std::string (*script)(const ScriptRequest&) = nullptr;
  /// Its devices may have `kOneProcessAtATime`.
  bool is_exclusive = false;
  /// Loads the kernel that `Program::interface` describes. Throws as `open_runner` does.
  std::unique_ptr<Launcher> (*launcher)(const Program&, const Contract&) = nullptr;
  Wrapper wrapper;
};

/// A name that no backend has, as in a report of another release, gives one that runs nothing.
const Backend& backend_named(std::string_view name);

/// True if `--device` asks for this machine's own processor.
bool asks_for_native(std::string_view device);

}  // namespace modcheck
