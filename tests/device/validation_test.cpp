#include "backend/vulkan/context.hpp"
#include "device/fixture.hpp"

namespace wavegrid::test {
namespace {

// The other tests count on the layer's silence, so this one shows that it can speak.
TEST(Validation, ReportsAMissingBarrier) {
  if (!environment("WAVEGRID_VALIDATE")) GTEST_SKIP() << "WAVEGRID_VALIDATE is not set";
  vulkan::Context context(std::make_unique<vulkan::Adapter>(
      vulkan::instance_for(vulkan::newest_minor), 0, DeviceOptions{}));
  vulkan::RawBuffer buffer = context.gpu.buffer(16, vulkan::MemoryUse::device);
  const auto recording = context.queue.record();
  testing::internal::CaptureStderr();
  for (const std::uint32_t word : {1U, 2U})
    context.gpu.vk.vkCmdFillBuffer(recording.commands(), buffer.handle, 0, 16, word);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("SYNC-HAZARD-WRITE-AFTER-WRITE"),
            std::string::npos);
  recording.hold(std::move(buffer.cleanup), 16);
}

}  // namespace
}  // namespace wavegrid::test
