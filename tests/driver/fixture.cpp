#include "driver/fixture.hpp"

#include <algorithm>

namespace wavegrid::test {
namespace {

using std::uint32_t;

uint32_t count_of(const auto& items) {
  return static_cast<uint32_t>(std::size(items));
}

}  // namespace

Gpu::Gpu(const Options& options) : Instance(options) {
  VkPhysicalDeviceVulkan13Features of_13{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES};
  VkPhysicalDeviceVulkan12Features of_12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES,
                                         &of_13};
  VkPhysicalDeviceVulkan11Features of_11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES,
                                         &of_12};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &of_11};
  vkGetPhysicalDeviceFeatures2(physical, &features);
  features.features.robustBufferAccess = of_13.robustImageAccess =
      options.robust ? VK_TRUE : VK_FALSE;
  of_13.pNext = options.features;

  const float priorities[] = {1, 1};
  const VkDeviceQueueCreateInfo queues{
      VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 2, priorities};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = &features,
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queues,
                                .enabledExtensionCount = count_of(options.extensions),
                                .ppEnabledExtensionNames = options.extensions.data()};
  must(vkCreateDevice(physical, &info, nullptr, &device));
  vkGetDeviceQueue(device, 0, 0, &queue);
  vkGetDeviceQueue(device, 0, 1, &second_queue);
  command_pool = make(vkCreateCommandPool, vkDestroyCommandPool,
                      {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                       VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT});
}

Gpu::~Gpu() {
  vkDeviceWaitIdle(device);
  for (; !destroyers_.empty(); destroyers_.pop_back()) destroyers_.back()();
  vkDestroyDevice(device, nullptr);
}

VkDeviceMemory Gpu::memory(VkDeviceSize bytes) {
  VkPhysicalDeviceMemoryProperties kinds{};
  vkGetPhysicalDeviceMemoryProperties(physical, &kinds);
  uint32_t type = 0;
  while ((kinds.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0)
    ++type;
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  return make(vkAllocateMemory, vkFreeMemory,
              {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, bytes, type});
}

VkBuffer Gpu::bare_buffer(VkDeviceSize bytes) {
  constexpr VkBufferUsageFlags usage =
      VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
      VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT |
      VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
      VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  return make(vkCreateBuffer, vkDestroyBuffer,
              {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes, usage});
}

Buffer Gpu::buffer(const Words& words) {
  Buffer made{bare_buffer(4 * words.size())};
  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, made.handle, &needs);
  made.memory = memory(needs.size);
  must(vkBindBufferMemory(device, made.handle, made.memory, 0));
  void* mapped = nullptr;
  must(vkMapMemory(device, made.memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  made.words = {static_cast<uint32_t*>(mapped), words.size()};
  std::ranges::copy(words, made.words.begin());
  const VkBufferDeviceAddressInfo info{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr,
                                       made.handle};
  made.address = vkGetBufferDeviceAddress(device, &info);
  return made;
}

VkDescriptorSetLayout Gpu::set_layout(const std::vector<VkDescriptorSetLayoutBinding>& bindings,
                                      VkDescriptorSetLayoutCreateFlags flags, const void* chain) {
  return make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
              {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, chain, flags,
               count_of(bindings), bindings.data()});
}

VkPipelineLayout Gpu::layout(const std::vector<VkDescriptorSetLayout>& sets) {
  const VkPushConstantRange range{compute, 0, 128};
  return make(vkCreatePipelineLayout, vkDestroyPipelineLayout,
              {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, count_of(sets),
               sets.data(), 1, &range});
}

VkComputePipelineCreateInfo Gpu::pipeline_info(const Words& spirv,
                                               VkPipelineLayout pipeline_layout) {
  VkShaderModule module = make(
      vkCreateShaderModule, vkDestroyShaderModule,
      {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * spirv.size(), spirv.data()});
  return {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
          .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                    VK_SHADER_STAGE_COMPUTE_BIT, module, "main"},
          .layout = pipeline_layout};
}

VkPipeline Gpu::pipeline(const VkComputePipelineCreateInfo& info) {
  const auto create = [](VkDevice owner, const VkComputePipelineCreateInfo* one,
                         const VkAllocationCallbacks* allocator, VkPipeline* made) {
    return vkCreateComputePipelines(owner, nullptr, 1, one, allocator, made);
  };
  return make(+create, vkDestroyPipeline, info);
}

Kernel Gpu::kernel_for(const std::string& glsl, VkDescriptorSetLayout set,
                       const Adjustment& adjust) {
  VkComputePipelineCreateInfo info = pipeline_info(spirv_of(glsl), layout({set}));
  if (adjust) adjust(info);
  return {set, info.layout, pipeline(info)};
}

Kernel Gpu::kernel(const std::string& glsl, const std::vector<VkDescriptorType>& types,
                   const Adjustment& adjust) {
  std::vector<VkDescriptorSetLayoutBinding> bindings(types.size());
  for (uint32_t i = 0; i < types.size(); ++i) bindings[i] = {i, types[i], 1, compute};
  return kernel_for(glsl, set_layout(bindings), adjust);
}

VkDescriptorSet Gpu::set(VkDescriptorSetLayout of, const void* chain) {
  std::vector<VkDescriptorPoolSize> sizes{{VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, 1024}};
  for (uint32_t type = 0; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC; ++type) {
    sizes.push_back({static_cast<VkDescriptorType>(type), 64});
  }
  const VkDescriptorPoolInlineUniformBlockCreateInfo blocks{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO, nullptr, 4};
  VkDescriptorPool pool =
      make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
           {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, &blocks,
            VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT, 1, count_of(sizes), sizes.data()});
  const VkDescriptorSetAllocateInfo info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, chain,
                                         pool, 1, &of};
  VkDescriptorSet made = nullptr;
  must(vkAllocateDescriptorSets(device, &info, &made));
  return made;
}

VkDescriptorSet Gpu::set(const Kernel& of, const std::vector<Buffer>& buffers) {
  VkDescriptorSet made = set(of.set_layout);
  for (uint32_t i = 0; i < buffers.size(); ++i) write(made, i, storage, {buffers[i].whole()});
  return made;
}

void Gpu::write(VkDescriptorSet target, uint32_t binding, VkDescriptorType type,
                const std::vector<VkDescriptorBufferInfo>& infos) const {
  const VkWriteDescriptorSet change{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    nullptr,
                                    target,
                                    binding,
                                    0,
                                    count_of(infos),
                                    type,
                                    nullptr,
                                    infos.data()};
  vkUpdateDescriptorSets(device, 1, &change, 0, nullptr);
}

void Gpu::write_image(VkDescriptorSet target, uint32_t binding, VkDescriptorType type,
                      const VkDescriptorImageInfo& info) const {
  const VkWriteDescriptorSet change{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, target, binding, 0, 1, type, &info};
  vkUpdateDescriptorSets(device, 1, &change, 0, nullptr);
}

void Gpu::write_texels(VkDescriptorSet target, uint32_t binding, VkDescriptorType type,
                       VkBufferView view) const {
  const VkWriteDescriptorSet change{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                    nullptr,
                                    target,
                                    binding,
                                    0,
                                    1,
                                    type,
                                    nullptr,
                                    nullptr,
                                    &view};
  vkUpdateDescriptorSets(device, 1, &change, 0, nullptr);
}

VkCommandBuffer Gpu::record(const Recording& recording, VkCommandBufferLevel level) {
  const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr,
                                         command_pool, level, 1};
  VkCommandBuffer commands = nullptr;
  must(vkAllocateCommandBuffers(device, &info, &commands));
  const VkCommandBufferInheritanceInfo nothing{VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                       VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, &nothing};
  must(vkBeginCommandBuffer(commands, &begin));
  barrier(commands);
  recording(commands);
  barrier(commands);
  must(vkEndCommandBuffer(commands));
  return commands;
}

void Gpu::submit(VkCommandBuffer commands, VkFence fence) const {
  const VkSubmitInfo info{
      VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands};
  must(vkQueueSubmit(queue, 1, &info, fence));
}

void Gpu::run(const Recording& recording) {
  submit(record(recording));
  must(vkQueueWaitIdle(queue));
}

void Gpu::run(const Kernel& program, VkDescriptorSet descriptors, uint32_t x, uint32_t y,
              uint32_t z) {
  run([&](VkCommandBuffer commands) {
    bind(commands, program, descriptors);
    vkCmdDispatch(commands, x, y, z);
  });
}

void barrier(VkCommandBuffer commands) {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all,
                       0, nullptr, 0, nullptr);
}

void bind(VkCommandBuffer commands, const Kernel& kernel, VkDescriptorSet descriptors) {
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.pipeline);
  if (descriptors == nullptr) return;
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, kernel.layout, 0, 1,
                          &descriptors, 0, nullptr);
}

}  // namespace wavegrid::test
