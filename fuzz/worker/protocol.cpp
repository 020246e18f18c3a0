#include "fuzz/worker/protocol.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include "oracle/errors.h"
#include "targets/serialised.h"

namespace modcheck {

FIELDS(Pair, a, b)
FIELDS(Layout, offset, stride, divisor, launch, element)
FIELDS(Call, layout, pairs, is_right_when_shorter)
FIELDS(LayoutSupport, strides, reversal, scalar_divisor, constant_divisor, has_slow_calls, launch,
       least_size, needs_one_divisor)

FIELDS(Plan, contract, target, seeds, quarantined)
FIELDS(Stop, index, reason, code)
FIELDS(Device, backend, name, driver, is_gpu, capabilities)
FIELDS(Cause, kind, reason, code, blame, known)
FIELDS(Failure, cause, pair, actual, call, index)
FIELDS(Sighting, failure, count)
FIELDS(Tally, judged, outside_domain, skipped, unmonitored, inputs)
FIELDS(Observation, in_source, in_backend, value, error)
FIELDS(Setup, device, why_no_device, layouts)
FIELDS(Shard, index, count)
FIELDS(Command, verb, backend, plan, seed, monitor_period, shard, part, runs, corpus, inputs, pairs,
       call, failure)
FIELDS(Reply, status, error, devices, setup, tally, sightings, observations)

namespace {

std::string to_cbor(const nlohmann::json& message) {
  std::string bytes;
  nlohmann::json::to_cbor(message, bytes);
  return bytes;
}

template <class Byte, class Transfer>
bool transfer_all(Byte* data, size_t size, Transfer transfer) {
  while (size > 0) {
    const ssize_t done = transfer(data, size);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return false;
    data += done;
    size -= done;
  }
  return true;
}

}  // namespace

std::string encode(const Command& command) { return to_cbor(command); }
std::string encode(const Reply& reply) { return to_cbor(reply); }
std::string encode(const std::vector<Plan>& plans) { return to_cbor(plans); }

template <class Message>
Message decode(std::string_view bytes) {
  return nlohmann::json::from_cbor(bytes).get<Message>();
}

template Command decode(std::string_view);
template Reply decode(std::string_view);
template std::vector<Plan> decode(std::string_view);

bool send_message(int socket, std::string_view bytes) {
  const auto put = [socket](const char* data, size_t size) {
    return send(socket, data, size, MSG_NOSIGNAL);
  };
  const uint64_t size = bytes.size();
  return transfer_all(reinterpret_cast<const char*>(&size), sizeof size, put) &&
         transfer_all(bytes.data(), bytes.size(), put);
}

std::optional<std::string> receive_message(int socket) {
  constexpr uint64_t kLargest = uint64_t{1} << 30;
  const auto get = [socket](char* data, size_t size) { return recv(socket, data, size, 0); };
  uint64_t size = 0;
  if (!transfer_all(reinterpret_cast<char*>(&size), sizeof size, get) || size > kLargest)
    return std::nullopt;
  std::string bytes(size, '\0');
  return transfer_all(bytes.data(), size, get) ? std::optional(std::move(bytes)) : std::nullopt;
}

Recorder* map_recorder(int descriptor) {
  void* memory = mmap(nullptr, sizeof(Recorder), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw Unavailable("cannot share memory with a worker");
  return static_cast<Recorder*>(memory);
}

}  // namespace modcheck
