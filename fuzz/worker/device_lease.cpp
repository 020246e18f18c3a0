#include "fuzz/worker/device_lease.h"

#include "oracle/errors.h"
#include "targets/run/backend.h"
#include "targets/run/device_choice.h"

namespace modcheck {
namespace {

std::recursive_mutex lease_mutex;
/// The last to start a worker. The mutex guards it.
const DeviceLease* lease_in_use = nullptr;

bool takes_one_process(const Program& program) {
  if (!backend_named(program.backend).is_exclusive) return false;
  static std::mutex mutex;
  static std::map<std::string, std::vector<Device>> known;
  const std::scoped_lock lock(mutex);
  if (!known.contains(program.backend)) {
    known[program.backend] =
        WorkerProcess()
            .ask({.verb = Command::Verb::ListDevices, .backend = program.backend})
            .devices;
  }
  const std::vector<Device>& devices = known[program.backend];
  try {
    return devices[choose_device(devices, program.backend, program.device)].has(kOneProcessAtATime);
  } catch (const Unavailable&) {
    return false;  // The worker says what is missing.
  }
}

}  // namespace

DeviceLease::DeviceLease(const std::optional<Program>& subject, std::function<void()> end_worker)
    : end_worker_(std::move(end_worker)), lock_(lease_mutex, std::defer_lock) {
  if (subject && takes_one_process(*subject)) lock_.lock();
}

DeviceLease::~DeviceLease() {
  if (is_held() && lease_in_use == this) lease_in_use = nullptr;
}

void DeviceLease::make_room() const {
  if (!is_held() || lease_in_use == this) return;
  if (lease_in_use != nullptr) lease_in_use->end_worker_();
  lease_in_use = this;
}

}  // namespace modcheck
