#include "targets/run/vulkan/vulkan_device.h"

#include <fmt/format.h>

#include "oracle/files.h"
#include "targets/run/device_choice.h"
#include "targets/run/vulkan/shader_needs.h"

namespace modcheck {
namespace {

constexpr auto kMaintenance8 = "VK_KHR_maintenance8";

/// VkPhysicalDeviceMaintenance8FeaturesKHR, which older headers lack.
struct Maintenance8Features {
  int32_t structure_type = 1000574000;
  void* pNext = nullptr;
  VkBool32 maintenance8 = VK_TRUE;
};

/// The devices of Vulkan 1.2 or later.
const std::vector<VkPhysicalDevice>& physical_devices() {
  static const std::vector<VkPhysicalDevice> kDevices = [] {
    const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                        .pApplicationName = "modcheck",
                                        .apiVersion = VK_API_VERSION_1_3};
    const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                    .pApplicationInfo = &application};
    VkInstance instance = VK_NULL_HANDLE;
    require_vulkan(VK(vkCreateInstance)(&info, nullptr, &instance), "looking for a driver");
    auto devices = vulkan_list<VkPhysicalDevice>(
        [&](auto... out) { VK(vkEnumeratePhysicalDevices)(instance, out...); });
    std::erase_if(devices, [](VkPhysicalDevice device) {
      VkPhysicalDeviceProperties properties{};
      VK(vkGetPhysicalDeviceProperties)(device, &properties);
      return properties.apiVersion < VK_API_VERSION_1_2;
    });
    return devices;
  }();
  return kDevices;
}

Device describe(VkPhysicalDevice physical) {
  const VulkanFeatures has(physical);
  const VkPhysicalDeviceProperties2& general = has.general;
  const VkPhysicalDeviceVulkan12Properties& driver = has.properties12;
  const bool is_lavapipe = driver.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
  Device device{
      .backend = "vulkan",
      .name = general.properties.deviceName,
      .driver = fmt::format("{} {}", is_lavapipe ? "lavapipe" : std::string(driver.driverName),
                            std::string(driver.driverInfo)),
      .is_gpu = general.properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU};

  const auto offer = [&](uint32_t present, std::initializer_list<const char*> names) {
    if (present != 0) device.capabilities.append_range(names);
  };
  offer(has.v12.shaderInt8 & has.v12.storageBuffer8BitAccess, {"i8", "u8"});
  offer(has.core.features.shaderInt16 & has.v11.storageBuffer16BitAccess, {"i16", "u16"});
  offer(VK_TRUE, {"i32", "u32"});
  offer(has.core.features.shaderInt64, {"i64", "u64"});
  offer(has.v12.shaderFloat16 & has.v11.storageBuffer16BitAccess, {"f16"});
  offer(VK_TRUE, {"f32"});
  offer(has.core.features.shaderFloat64, {"f64"});
  if (has.extensions.contains(kMaintenance8)) offer(VK_TRUE, {"maintenance8"});
  return device;
}

uint32_t compute_family(VkPhysicalDevice physical) {
  const auto families = vulkan_list<VkQueueFamilyProperties>(
      [&](auto... out) { VK(vkGetPhysicalDeviceQueueFamilyProperties)(physical, out...); });
  for (uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0) return i;
  }
  throw Unavailable("the Vulkan device has no compute queue");
}

}  // namespace

const SharedLibrary& vulkan_loader() {
  static const SharedLibrary kLoader("libvulkan.so.1");
  return kLoader;
}

void require_vulkan(VkResult result, std::string_view step) {
  if (result == VK_SUCCESS) return;
  // The parent traces a worker's death to its pair.
  if (result == VK_ERROR_DEVICE_LOST) std::abort();
  throw Unavailable(fmt::format("Vulkan error {} while {}", static_cast<int>(result), step));
}

std::vector<Device> VulkanDevice::list() {
  std::vector<Device> devices;
  std::ranges::transform(physical_devices(), std::back_inserter(devices), describe);
  return devices;
}

VulkanDevice::VulkanDevice(const Program& program, const Contract& contract) {
  const std::vector<Device> devices = list();
  const size_t index = choose_device(devices, "vulkan", program.device);
  description_ = devices[index];
  physical_ = physical_devices()[index];
  require_type(description_, contract.type);
  const bool needs_maintenance8 = contract.env == Env::VulkanMaintenance8;
  if (needs_maintenance8 && !description_.has("maintenance8")) {
    throw EnvironmentLacking(description_.name + " lacks maintenance8");
  }

  VulkanFeatures features(physical_);
  limits_ = features.general.properties.limits;
  if (const std::optional<std::string> need = unmet_need(read_file(program.artefact), features)) {
    throw Unavailable(fmt::format(
        "{} cannot run the shader, which needs {}: pick another --device, or --device none",
        description_.name, *need));
  }
  Maintenance8Features maintenance8;
  if (needs_maintenance8 && features.enable(kMaintenance8)) features.chain(maintenance8);
  queue_family_ = compute_family(physical_);
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family_,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = &features.core,
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<uint32_t>(features.enabled.size()),
      .ppEnabledExtensionNames = features.enabled.data()};
  require_vulkan(VK(vkCreateDevice)(physical_, &info, nullptr, &handle_), "opening the device");
  VK(vkGetDeviceQueue)(handle_, queue_family_, 0, &queue_);
}

VulkanDevice::Buffer VulkanDevice::create_buffer(size_t size) const {
  Buffer buffer{.size = size};
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
      .size = size,
      .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT};
  require_vulkan(VK(vkCreateBuffer)(handle_, &info, nullptr, &buffer.handle), "creating a buffer");
  VkMemoryRequirements needs{};
  VK(vkGetBufferMemoryRequirements)(handle_, buffer.handle, &needs);
  VkPhysicalDeviceMemoryProperties memory{};
  VK(vkGetPhysicalDeviceMemoryProperties)(physical_, &memory);

  // The host reads uncached memory very slowly, so a cached kind comes first.
  constexpr VkMemoryPropertyFlags kMappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  for (const VkMemoryPropertyFlags wanted :
       {kMappable | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, kMappable}) {
    for (uint32_t i = 0; i < memory.memoryTypeCount; ++i) {
      if ((needs.memoryTypeBits >> i & 1) == 0 ||
          (memory.memoryTypes[i].propertyFlags & wanted) != wanted)
        continue;
      const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                            .allocationSize = needs.size,
                                            .memoryTypeIndex = i};
      void* mapped = nullptr;
      require_vulkan(VK(vkAllocateMemory)(handle_, &allocation, nullptr, &buffer.block),
                     "allocating memory");
      require_vulkan(VK(vkBindBufferMemory)(handle_, buffer.handle, buffer.block, 0),
                     "binding memory");
      require_vulkan(VK(vkMapMemory)(handle_, buffer.block, 0, VK_WHOLE_SIZE, 0, &mapped),
                     "mapping memory");
      buffer.memory = static_cast<std::byte*>(mapped);
      return buffer;
    }
  }
  throw Unavailable("the Vulkan device has no memory that the host can map");
}

void VulkanDevice::destroy(const Buffer& buffer) const {
  VK(vkDestroyBuffer)(handle_, buffer.handle, nullptr);
  VK(vkFreeMemory)(handle_, buffer.block, nullptr);
}

}  // namespace modcheck
