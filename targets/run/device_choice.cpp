#include "targets/run/device_choice.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/text.h"

namespace modcheck {

size_t choose_device(const std::vector<Device>& devices, std::string_view backend,
                     std::string_view wanted) {
  const std::string text = lower_case(trim(wanted));
  std::optional<size_t> best;
  for (size_t i = 0; i < devices.size(); ++i) {
    const Device& device = devices[i];
    const bool by_class = text == "gpu" || text == "cpu";
    const bool matches = by_class
                             ? device.is_gpu == (text == "gpu")
                             : text == backend || text == fmt::format("{}:{}", backend, i) ||
                                   lower_case(device.name + " " + device.driver).contains(text);
    if (matches && (!best || (device.is_gpu && !devices[*best].is_gpu))) best = i;
  }
  if (best) return *best;
  throw Unavailable(text.empty() ? fmt::format("no {} device was found", backend)
                                 : fmt::format("no {} device matches '{}': see `modcheck devices`",
                                               backend, wanted));
}

void require_type(const Device& device, Type type) {
  if (device.has(name(type))) return;
  throw UnsupportedType(fmt::format("{} has no {}: pick another --device, or --device none",
                                    device.name, name(type)));
}

}  // namespace modcheck
