#include "targets/front/spirv/kernel_launch.h"

#include <fmt/format.h>

#include "oracle/errors.h"
#include "oracle/text.h"
#include "oracle/value.h"
#include "targets/front/spirv/kernel_lifter.h"

namespace modcheck {

namespace {

/// A prime, so that the last group is partly idle. With one invocation to a group, it is still
/// under the least group count that Vulkan allows.
constexpr uint32_t kAwkwardSize = 32749;
/// A size may count vectors, of up to this many elements.
constexpr uint32_t kMostLanes = 16;
constexpr size_t kMostSettings = 32;

std::string settings_of(const KernelRun& run) {
  std::vector<std::string> parts;
  parts.reserve(run.specialisations.size() + run.settings.size());
  for (const auto& [name, value] : run.specialisations)
    parts.push_back(fmt::format("{} = {}", name, value));
  for (const auto& [name, setting] : run.settings)
    parts.push_back(fmt::format("{} = {}", name, format_value(setting.type, setting.value)));
  return parts.empty() ? "" : ", with " + join(parts, ", ");
}

class Launcher {
 public:
  Launcher(const SpirvModule& module, const EntryPoint& entry, const SourceRequest& request,
           const Contract& contract, Target blank)
      : module_(module),
        entry_(entry),
        request_(request),
        env_(contract.env),
        type_(contract.type),
        blank_(std::move(blank)) {
    Builder builder;
    const SpirvInterface interface(module, builder);
    const Operands operands = find_operands(interface, request);
    if (operands.b == nullptr && !contract.divisor)
      throw InputError(request.path + " reads only one array: give its divisor with --divisor");
    size_t lanes = 1;
    for (const Resource* operand : {operands.a, operands.b, operands.result}) {
      if (operand == nullptr) continue;
      lanes = std::max<size_t>(
          lanes, std::ranges::count(interface.fields(*operand), true, &Field::is_element));
      if (const auto bytes = interface.array_bytes(*operand))
        room_ = std::min<uint64_t>(room_, *bytes / byte_size(operands.type));
    }
    launch_.size = std::max<size_t>(std::min(kAwkwardSize, room_) / lanes, 1) * lanes;
    launch_.invocations = launch_.size;
  }

  Target choose() {
    KernelRun run = attempt(launch_);
    if (run.settings.size() > kMostSettings) refuse(run, "reads dozens of constants");
    const std::map<std::string, uint32_t> sizes = find_sizes(run);
    for (const auto& size : sizes)
      launch_.invocations = std::max(launch_.invocations, std::min(size.second, kMostElements));
    // With nothing to stop them, fewer invocations fill the buffers.
    if (sizes.empty() && run.extent > launch_.size)
      launch_.invocations =
          std::max<uint64_t>(uint64_t{launch_.size} * run.busy_invocations / run.extent, 1);
    run = attempt(launch_);

    // A loop over the dispatch goes round again only if there are too few invocations.
    KernelRun strided = attempt({launch_.size, run.busy_invocations / 3 + 1});
    const bool loops =
        strided.extent > run.extent / 2 && strided.busy_invocations < run.busy_invocations / 2;
    if (loops) run = std::move(strided);
    if (!run.obstacle.empty()) refuse(run, run.obstacle);
    check_extent(sizes, run);
    const Dispatch& plan = run.target.subject.value().dispatch;
    run.target.assumes = {fmt::format("a dispatch of {} groups over {} elements{}", plan.groups,
                                      plan.elements, settings_of(run))};
    return std::move(run.target);
  }

 private:
  KernelRun attempt(const SampleLaunch& launch) const {
    return run_kernel(module_, entry_, request_, env_, launch, blank_);
  }

  [[noreturn]] void refuse(const KernelRun& run, std::string_view obstacle) const {
    throw InputError(
        fmt::format("{} is not an elementwise kernel that modcheck can follow: it {}{}. --constant "
                    "changes constants and {}, and `modcheck audit` takes any compute shader",
                    request_.path, obstacle, settings_of(run), kGroupCount));
  }

  /// A size is a constant that changes how much is written. Any other that matters must be given.
  std::map<std::string, uint32_t> find_sizes(const KernelRun& usual) const {
    std::map<std::string, uint32_t> sizes;
    if (usual.reads_length) sizes["a length"] = launch_.size;
    for (const auto& [name, setting] : usual.settings) {
      const auto with = [&, key = name](Bits value) {
        return attempt({launch_.size, launch_.invocations, {{key, value}}});
      };
      const Bits smaller = is_float(setting.type) ? from_int(setting.type, 3)
                                                  : std::min<Bits>(setting.value / 2, 64);
      const KernelRun changed = with(smaller);
      if (changed.extent > 0 && changed.extent < usual.extent && !is_float(setting.type)) {
        sizes[name] = std::min<Bits>(setting.value, UINT32_MAX);
      } else if (!setting.is_given && (changed.target.formula != usual.target.formula ||
                                       with(0).target.formula != usual.target.formula)) {
        throw InputError(fmt::format(
            "the result of {} depends on its constant `{}`: give it a value, as in --constant {}=7",
            request_.path, name, name));
      }
    }
    return sizes;
  }

  /// Writing too few or too many elements is a fault on every pair.
  void check_extent(const std::map<std::string, uint32_t>& sizes, KernelRun& run) const {
    uint64_t product = 1;
    for (const auto& size : sizes) product *= size.second;
    const auto explains = [&](uint64_t size) {
      return size > 0 && run.extent % size == 0 &&
             run.extent / size <= (run.reads_length ? 1 : kMostLanes);
    };
    const bool is_explained =
        explains(product) ||
        std::ranges::any_of(sizes, [&](const auto& size) { return explains(size.second); });
    if ((sizes.empty() || is_explained) && run.extent <= room_) return;
    const auto [name, size] = sizes.empty() || is_explained
                                  ? std::pair<const std::string, uint32_t>("a length", room_)
                                  : *sizes.begin();
    Target& target = run.target;
    Builder builder;

    const SiteId site =
        target.sites.add({.cause = fmt::format("the kernel writes {} elements, given {} of {}",
                                               run.extent, name, size),
                          .location = target.location});
    target.formula =
        builder.extract({builder.constant(width(type_), 0), builder.constant(kSiteWidth, site)});
  }

  const SpirvModule& module_;
  const EntryPoint& entry_;
  const SourceRequest& request_;
  Env env_;
  Type type_;
  Target blank_;
  /// The elements that fixed arrays have.
  uint32_t room_ = UINT32_MAX;
  SampleLaunch launch_;
};

}  // namespace

void lift_kernel(const SpirvModule& module, const EntryPoint& entry, const SourceRequest& request,
                 const Contract& contract, Target& target) {
  target = Launcher(module, entry, request, contract, target).choose();
}

}  // namespace modcheck
