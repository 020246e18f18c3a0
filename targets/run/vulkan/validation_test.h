#pragma once

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

#include "oracle/files.h"
#include "targets/process/scratch_folder.h"

namespace modcheck {

/// Puts this process and all that it starts under Vulkan's validation layers, where they are
/// installed, and fails each test during which they report an error.
class VulkanValidation : public testing::EmptyTestEventListener {
 public:
  void OnTestProgramStart(const testing::UnitTest& /*tests*/) override {
    // A pipe, since each process would empty a file on opening it.
    const std::filesystem::path log = scratch_.emplace().path() / "log";
    const std::filesystem::path settings = scratch_->path() / "vk_layer_settings.txt";
    mkfifo(log.c_str(), 0600);
    log_.emplace(open(log.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC));
    // The layers' cache would hide a bad shader from its second run on.
    write_file(
        settings,
        "khronos_validation.report_flags = error\n"
        "khronos_validation.duplicate_message_limit = 1\n"
        "khronos_validation.disables = VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT\n"
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        "khronos_validation.log_filename = " +
            log.string() + "\n");
    setenv("VK_LAYER_SETTINGS_PATH", settings.c_str(), 1);
    setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", 1);
  }

  void OnTestEnd(const testing::TestInfo& /*test*/) override {
    EXPECT_EQ(take_errors(), "") << "from Vulkan's validation layers";
  }

  /// What they have reported since the last call.
  std::string take_errors() const {
    std::string text;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(log_->get(), buffer.data(), buffer.size())) > 0;)
      text.append(buffer.data(), count);
    return text;
  }

 private:
  std::optional<ScratchFolder> scratch_;
  std::optional<Descriptor> log_;
};

/// Including this file turns it on for the whole test program.
// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
inline const VulkanValidation* const kVulkanValidation = [] {
  auto* listener = new VulkanValidation;
  testing::UnitTest::GetInstance()->listeners().Append(listener);
  return listener;
}();

}  // namespace modcheck
