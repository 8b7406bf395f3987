// Plain Vulkan on wavegrid's driver, through the standard loader. Whatever the validation layer
// says fails the test.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <vulkan/vulkan_core.h>

#define EXPECT_OK(call) EXPECT_EQ(call, VK_SUCCESS)
/// A function that the loader does not export.
#define DEVICE_FUNCTION(device, name) \
  reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr(device, #name))

namespace wavegrid::test {

using Words = std::vector<std::uint32_t>;

inline constexpr VkShaderStageFlags compute = VK_SHADER_STAGE_COMPUTE_BIT;
inline constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;

/// Throws for anything but success.
void must(VkResult result);

/// SPIR-V 1.`minor` of a GLSL kernel, which needs no `#version`.
Words spirv_of(const std::string& glsl, std::uint32_t minor = 5);

/// What `action` and the driver's threads write to standard error meanwhile.
std::string said_by(const std::function<void()>& action);

struct Options {
  std::string as = "32";  ///< WAVEGRID_AS.
  bool validate = true;   ///< Off for calls that are invalid on purpose.
  bool robust = false;    ///< All of Vulkan 1.3's other features that the device has are enabled.
  std::vector<const char*> extensions = {};
  void* features = nullptr;  ///< A chain of the extensions' features.
};

class Instance {
 public:
  explicit Instance(const Options& options = {});
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  VkInstance instance = nullptr;
  VkPhysicalDevice physical = nullptr;

 private:
  VkDebugUtilsMessengerEXT messenger_ = nullptr;
};

/// It is mapped, and has every usage of a compute device.
struct Buffer {
  VkBuffer handle;
  VkDeviceMemory memory;
  std::span<std::uint32_t> words;
  VkDeviceAddress address;

  Words read() const { return {words.begin(), words.end()}; }
  VkDescriptorBufferInfo whole() const { return {handle, 0, VK_WHOLE_SIZE}; }
};

/// With one descriptor set, and 128 bytes of push constants.
struct Kernel {
  VkDescriptorSetLayout set_layout;
  VkPipelineLayout layout;
  VkPipeline pipeline;
};

using Recording = std::function<void(VkCommandBuffer)>;
using Adjustment = std::function<void(VkComputePipelineCreateInfo&)>;

/// A device with two queues. All that it makes lasts as long as it does.
class Gpu : public Instance {
 public:
  explicit Gpu(const Options& options = {});
  ~Gpu();

  /// As in `make(vkCreateFence, vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO})`.
  template <class Info, class Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              void (*destroy)(VkDevice, Handle, const VkAllocationCallbacks*), const Info& info) {
    Handle handle = nullptr;
    must(create(device, &info, nullptr, &handle));
    destroyers_.emplace_back([=, this] { destroy(device, handle, nullptr); });
    return handle;
  }

  /// Mappable, and for buffers with addresses.
  VkDeviceMemory memory(VkDeviceSize bytes);
  /// With no memory yet.
  VkBuffer bare_buffer(VkDeviceSize bytes);
  Buffer buffer(const Words& words);

  VkDescriptorSetLayout set_layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                                   VkDescriptorSetLayoutCreateFlags flags = 0,
                                   const void* chain = nullptr);
  VkPipelineLayout layout(const std::vector<VkDescriptorSetLayout>& sets);
  VkComputePipelineCreateInfo pipeline_info(const Words& spirv, VkPipelineLayout pipeline_layout);
  VkPipeline pipeline(const VkComputePipelineCreateInfo& info);
  Kernel kernel_for(const std::string& glsl, VkDescriptorSetLayout set,
                    const Adjustment& adjust = {});
  /// Bindings 0, 1 and so on have one descriptor each, of these types.
  Kernel kernel(const std::string& glsl, const std::vector<VkDescriptorType>& types,
                const Adjustment& adjust = {});

  VkDescriptorSet set(VkDescriptorSetLayout of, const void* chain = nullptr);
  /// With these storage buffers at bindings 0, 1 and so on.
  VkDescriptorSet set(const Kernel& of, const std::vector<Buffer>& buffers);
  void write(VkDescriptorSet target, std::uint32_t binding, VkDescriptorType type,
             const std::vector<VkDescriptorBufferInfo>& infos) const;
  void write_image(VkDescriptorSet target, std::uint32_t binding, VkDescriptorType type,
                   const VkDescriptorImageInfo& info) const;
  void write_texels(VkDescriptorSet target, std::uint32_t binding, VkDescriptorType type,
                    VkBufferView view) const;

  /// Between two barriers.
  VkCommandBuffer record(const Recording& recording,
                         VkCommandBufferLevel level = VK_COMMAND_BUFFER_LEVEL_PRIMARY);
  void submit(VkCommandBuffer commands, VkFence fence = nullptr) const;
  /// Records, submits and waits.
  void run(const Recording& recording);
  void run(const Kernel& program, VkDescriptorSet descriptors, std::uint32_t x = 1,
           std::uint32_t y = 1, std::uint32_t z = 1);

  VkDevice device = nullptr;
  VkQueue queue = nullptr;
  VkQueue second_queue = nullptr;
  VkCommandPool command_pool = nullptr;

 private:
  std::vector<std::function<void()>> destroyers_;
};

/// Orders all before it and all after it, the host's reads too.
void barrier(VkCommandBuffer commands);
/// `descriptors` may be null.
void bind(VkCommandBuffer commands, const Kernel& kernel, VkDescriptorSet descriptors);

/// For `TEST_F`, under a name of the file's own: `using Copies = DriverTest;`.
class DriverTest : public testing::Test, public Gpu {};

}  // namespace wavegrid::test
