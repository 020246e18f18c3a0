#pragma once

#include <atomic>
#include <variant>

#include "fuzz/sightings.h"

namespace modcheck {

// The worker's descriptors.
constexpr int kChannelDescriptor = 3;
constexpr int kRecorderDescriptor = 4;

/// Memory that a worker shares with its parent, and that outlives the worker.
struct Recorder {
  static constexpr size_t kCapacity = 1 << 18;

  /// Set by the parent: the engine in hand stops after it.
  std::atomic<Deadline> deadline{kNoDeadline};
  /// Of the command in hand.
  std::atomic<uint64_t> judged{0};
  std::atomic<uint64_t> batches{0};

  /// The batch that target code was last given.
  size_t size = 0;
  std::array<std::byte, kCapacity * sizeof(Bits)> a;
  std::array<std::byte, kCapacity * sizeof(Bits)> b;
};

struct Command {
  enum class Verb : uint8_t { ListDevices, Open, Edges, Sweep, Fuzz, Examine, Shrink, Observe };

  Verb verb = Verb::Open;
  /// ListDevices: only of this backend.
  std::string backend;
  /// Open.
  std::optional<Plan> plan;
  /// Edges and Fuzz.
  uint64_t seed = 0;
  /// Sweep and Fuzz: see Examiner.
  uint32_t monitor_period = 1;
  /// Sweep.
  Shard shard;
  Shard part;
  /// Fuzz: the number of inputs, and the folder of libFuzzer's corpus. It ends the worker.
  std::optional<uint64_t> runs;
  std::string corpus;
  /// Fuzz: inputs to run before any mutation.
  std::vector<std::string> inputs;
  /// Examine and Observe.
  std::vector<Pair> pairs;
  /// Examine: in place of the pairs.
  std::shared_ptr<const Call> call;
  /// Shrink.
  std::optional<Failure> failure;
};

struct Reply {
  enum class Status : uint8_t {
    /// More replies follow. This one has a new cause, so that it survives the worker's death.
    Progress,
    Done,
    BadInput,
    UnsupportedType,
    Unavailable,
  };

  Status status = Status::Done;
  std::string error;
  std::vector<Device> devices;
  Setup setup;
  Tally tally;
  /// For Examine, each failure on its own. For the engines, one for each cause.
  std::vector<Sighting> sightings;
  std::vector<Observation> observations;
};

/// The parent and the worker are one build, so this encoding has no version.
std::string encode(const Command& command);
std::string encode(const Reply& reply);
std::string encode(const std::vector<Plan>& plans);

template <class Message>
Message decode(std::string_view bytes);

/// One length-prefixed message. Both return nothing, or false, once the other side has gone.
bool send_message(int socket, std::string_view bytes);
std::optional<std::string> receive_message(int socket);

/// Maps the shared memory behind a descriptor. Throws Unavailable.
Recorder* map_recorder(int descriptor);

}  // namespace modcheck
