// A plain Vulkan program that knows nothing of wavegrid. It does what its words say, in order:
//   robust            (as the first word) turns on robustBufferAccess
//   robust_images     (likewise) robustImageAccess
//   pipeline=B, stage=B  the robustness of those: B is storage, uniforms or none
//   uniform=N, inline=N  binds N bytes as binding 6: of the first buffer, or an inline block
//   image             binds a Picture: for storage as binding 3, with its sampler as binding 4
//   stored_small      makes binding 3 the picture's second level
//   name=, label=     what the next kernels and dispatches are called
//   constant=N|width  constant 0
//   words=N           the size of the buffers. Each holds 0, 1, 2 and so on.
//   alias             binds both buffers to the same memory
//   groups=, base=    the grid, along x
//   repeat=N          the number of dispatches
//   gate=semaphore|event  holds the work back by one of those, which it signals after the
//   submission hasty             does not wait for the work FILE.spv          runs that kernel, and
//   prints the width and the sum of the second buffer fail=W, crash=W   exits with 7, or is killed,
//   at that width wait              prints `waiting`, and does
// The buffers are bindings 0 and 1, the elements of binding 2, and two addresses in push constants.
#include <array>
#include <csignal>
#include <cstdio>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "picture.hpp"

namespace {

/// It frees nothing and leaves by `_exit`, as a program that is checked may well do.
class Job {
 public:
  explicit Job(std::map<std::string, std::string> settings) : settings_(std::move(settings)) {}

  void run(const std::string& file) {
    make_buffers();
    if (settings_.contains("image")) picture_.emplace(settings_.contains("stored_small") ? 1U : 0U);
    make_set();
    make_pipeline(file);
    submit();
    unsigned long long sum = 0;
    for (std::uint32_t at = 0; at < number("words"); ++at) sum += result_[at];
    std::printf("width %u sum %llu\n", width, sum);
  }

 private:
  std::uint32_t number(const char* key) {
    return settings_[key] == "width" ? width
                                     : static_cast<std::uint32_t>(std::stoul(settings_[key]));
  }

  void make_buffers() {
    VkDeviceMemory memory = VK_NULL_HANDLE;
    for (std::size_t at = 0; at < 2; ++at) {
      auto info = INFO(BufferCreateInfo, BUFFER_CREATE_INFO);
      info.size = 4ULL * number("words");
      info.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
                   VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
      VkBuffer& buffer = buffers_[at].buffer;
      buffers_[at].range = VK_WHOLE_SIZE;
      MUST(CreateBuffer, device, &info, nullptr, &buffer);
      if (at == 0 || !settings_.contains("alias")) memory = filled_memory(buffer);
      MUST(BindBufferMemory, device, buffer, memory, 0);
      auto asked = INFO(BufferDeviceAddressInfo, BUFFER_DEVICE_ADDRESS_INFO);
      asked.buffer = buffer;
      addresses_[at] = VK(GetBufferDeviceAddress)(device, &asked);
    }
  }

  VkDeviceMemory filled_memory(VkBuffer buffer) {
    VkMemoryRequirements needs{};
    VK(GetBufferMemoryRequirements)(device, buffer, &needs);
    VkDeviceMemory memory = allocate(needs);
    MUST(MapMemory, device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&result_));
    for (std::uint32_t at = 0, end = number("words"); at < end; ++at) result_[at] = at;
    return memory;
  }

  void make_set() {
    constexpr VkDescriptorType type = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    std::vector<VkDescriptorSetLayoutBinding> bindings;
    for (std::uint32_t at = 0; at < 3; ++at)
      bindings.push_back({at, type, at == 2 ? 2U : 1U, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    if (picture_) {
      bindings.push_back(
          {3, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
      bindings.push_back(
          {4, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    }
    const bool is_inline = settings_.contains("inline");
    if (is_inline || settings_.contains("uniform")) {
      bindings.push_back(
          {6,
           is_inline ? VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK : VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
           is_inline ? number("inline") : 1, VK_SHADER_STAGE_COMPUTE_BIT, nullptr});
    }
    auto info = INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO);
    info.bindingCount = static_cast<std::uint32_t>(bindings.size());
    info.pBindings = bindings.data();
    VkDescriptorSetLayout layout = VK_NULL_HANDLE;
    MUST(CreateDescriptorSetLayout, device, &info, nullptr, &layout);
    const VkPushConstantRange pushed{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof addresses_};
    auto whole = INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO);
    whole.setLayoutCount = whole.pushConstantRangeCount = 1;
    whole.pSetLayouts = &layout;
    whole.pPushConstantRanges = &pushed;
    MUST(CreatePipelineLayout, device, &whole, nullptr, &layout_);

    std::vector<VkDescriptorPoolSize> sizes;
    for (const auto& binding : bindings)
      sizes.push_back({binding.descriptorType, binding.descriptorCount});
    auto blocks = INFO(DescriptorPoolInlineUniformBlockCreateInfo,
                       DESCRIPTOR_POOL_INLINE_UNIFORM_BLOCK_CREATE_INFO);
    blocks.maxInlineUniformBlockBindings = 1;
    auto pool = INFO(DescriptorPoolCreateInfo, DESCRIPTOR_POOL_CREATE_INFO, &blocks);
    pool.maxSets = 1;
    pool.poolSizeCount = info.bindingCount;
    pool.pPoolSizes = sizes.data();
    auto wanted = INFO(DescriptorSetAllocateInfo, DESCRIPTOR_SET_ALLOCATE_INFO);
    MUST(CreateDescriptorPool, device, &pool, nullptr, &wanted.descriptorPool);
    wanted.descriptorSetCount = 1;
    wanted.pSetLayouts = &layout;
    MUST(AllocateDescriptorSets, device, &wanted, &set_);
    for (const VkDescriptorSetLayoutBinding& binding : bindings) fill(binding);
  }

  void fill(const VkDescriptorSetLayoutBinding& binding) {
    auto write = INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET);
    write.dstSet = set_;
    write.dstBinding = binding.binding;
    write.descriptorCount = binding.descriptorCount;
    write.descriptorType = binding.descriptorType;
    if (picture_) write.pImageInfo = binding.binding == 3 ? &picture_->stored : &picture_->sampled;
    write.pBufferInfo = &buffers_[binding.binding % 2];
    VkDescriptorBufferInfo part = buffers_[0];
    if (binding.descriptorType == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
      part.range = number("uniform");
      write.pBufferInfo = &part;
    }
    auto block =
        INFO(WriteDescriptorSetInlineUniformBlock, WRITE_DESCRIPTOR_SET_INLINE_UNIFORM_BLOCK);
    block.dataSize = binding.descriptorCount;
    block.pData = result_;
    if (binding.descriptorType == VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK) write.pNext = &block;
    VK(UpdateDescriptorSets)(device, 1, &write, 0, nullptr);
  }

  VkPipelineRobustnessCreateInfoEXT robustness(const char* key) {
    const auto of = [&](const char* kind) {
      return settings_.contains(key) && settings_[key] == kind
                 ? VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_ROBUST_BUFFER_ACCESS_EXT
                 : VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
    };
    auto info = INFO(PipelineRobustnessCreateInfoEXT, PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    info.storageBuffers = of("storage");
    info.uniformBuffers = of("uniforms");
    return info;
  }

  void make_pipeline(const std::string& path) {
    std::vector<std::uint32_t> words(1 << 18);
    std::FILE* const file = std::fopen(path.c_str(), "rb");
    must(file == nullptr ? -1 : 0, "fopen");
    auto code = INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO);
    code.codeSize = 4 * std::fread(words.data(), 4, words.size(), file);
    code.pCode = words.data();
    must(std::fclose(file), "fclose");
    auto info = INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO);
    info.flags = VK_PIPELINE_CREATE_DISPATCH_BASE_BIT;
    info.layout = layout_;
    info.stage = INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO);
    info.stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    info.stage.pName = "main";
    MUST(CreateShaderModule, device, &code, nullptr, &info.stage.module);
    const std::uint32_t constant = settings_.contains("constant") ? number("constant") : 0;
    const VkSpecializationMapEntry entry{0, 0, sizeof constant};
    const VkSpecializationInfo constants{1, &entry, sizeof constant, &constant};
    if (settings_.contains("constant")) info.stage.pSpecializationInfo = &constants;
    const auto of_pipeline = robustness("pipeline");
    const auto of_stage = robustness("stage");
    if (settings_.contains("pipeline")) info.pNext = &of_pipeline;
    if (settings_.contains("stage")) info.stage.pNext = &of_stage;
    MUST(CreateComputePipelines, device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline_);
    if (!settings_.contains("name")) return;
    auto name = INFO(DebugUtilsObjectNameInfoEXT, DEBUG_UTILS_OBJECT_NAME_INFO_EXT);
    name.objectType = VK_OBJECT_TYPE_PIPELINE;
    name.objectHandle = reinterpret_cast<std::uint64_t>(pipeline_);
    name.pObjectName = settings_["name"].c_str();
    MUST(SetDebugUtilsObjectNameEXT, device, &name);
  }

  void record(VkCommandBuffer commands) {
    if (picture_) picture_->clear(commands);
    auto label = INFO(DebugUtilsLabelEXT, DEBUG_UTILS_LABEL_EXT);
    label.pLabelName = settings_["label"].c_str();
    VK(CmdBeginDebugUtilsLabelEXT)(commands, &label);
    VK(CmdBindPipeline)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_);
    VK(CmdBindDescriptorSets)(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout_, 0, 1, &set_, 0,
                              nullptr);
    VK(CmdPushConstants)(commands, layout_, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof addresses_,
                         addresses_.data());
    auto barrier = INFO(MemoryBarrier, MEMORY_BARRIER);
    barrier.srcAccessMask = barrier.dstAccessMask =
        VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
    constexpr VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    for (std::uint32_t left = number("repeat"); left > 0; --left) {
      VK(CmdDispatchBase)(commands, number("base"), 0, 0, number("groups"), 1, 1);
      VK(CmdPipelineBarrier)(commands, stage, stage | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &barrier, 0,
                             nullptr, 0, nullptr);
    }
    VK(CmdEndDebugUtilsLabelEXT)(commands);
  }

  void submit() {
    const auto pool = INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO);
    auto wanted = INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO);
    MUST(CreateCommandPool, device, &pool, nullptr, &wanted.commandPool);
    wanted.commandBufferCount = 1;
    VkCommandBuffer commands = VK_NULL_HANDLE;
    MUST(AllocateCommandBuffers, device, &wanted, &commands);
    const auto begin = INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO);
    MUST(BeginCommandBuffer, commands, &begin);
    VkEvent event = VK_NULL_HANDLE;
    if (settings_["gate"] == "event") {
      const auto info = INFO(EventCreateInfo, EVENT_CREATE_INFO);
      MUST(CreateEvent, device, &info, nullptr, &event);
      VK(CmdWaitEvents)(commands, 1, &event, VK_PIPELINE_STAGE_HOST_BIT,
                        VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, 0, nullptr, 0, nullptr, 0, nullptr);
    }
    record(commands);
    MUST(EndCommandBuffer, commands);
    VkQueue queue = VK_NULL_HANDLE;
    VK(GetDeviceQueue)(device, 0, 0, &queue);
    auto batch = INFO(SubmitInfo, SUBMIT_INFO);
    batch.commandBufferCount = 1;
    batch.pCommandBuffers = &commands;
    if (settings_["gate"] == "semaphore") {
      submit_and_signal(queue, batch);
    } else {
      MUST(QueueSubmit, queue, 1, &batch, VK_NULL_HANDLE);
    }
    if (event != VK_NULL_HANDLE) MUST(SetEvent, device, event);
    if (!settings_.contains("hasty")) MUST(QueueWaitIdle, queue);
  }

  static void submit_and_signal(VkQueue queue, VkSubmitInfo batch) {
    auto type = INFO(SemaphoreTypeCreateInfo, SEMAPHORE_TYPE_CREATE_INFO);
    type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
    const auto info = INFO(SemaphoreCreateInfo, SEMAPHORE_CREATE_INFO, &type);
    auto signal = INFO(SemaphoreSignalInfo, SEMAPHORE_SIGNAL_INFO);
    signal.value = 1;
    MUST(CreateSemaphore, device, &info, nullptr, &signal.semaphore);
    auto values = INFO(TimelineSemaphoreSubmitInfo, TIMELINE_SEMAPHORE_SUBMIT_INFO);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    values.waitSemaphoreValueCount = batch.waitSemaphoreCount = 1;
    values.pWaitSemaphoreValues = &signal.value;
    batch.pNext = &values;
    batch.pWaitSemaphores = &signal.semaphore;
    batch.pWaitDstStageMask = &stage;
    MUST(QueueSubmit, queue, 1, &batch, VK_NULL_HANDLE);
    MUST(SignalSemaphore, device, &signal);
  }

  std::map<std::string, std::string> settings_;
  std::array<VkDescriptorBufferInfo, 2> buffers_{};
  std::array<VkDeviceAddress, 2> addresses_{};
  std::uint32_t* result_ = nullptr;
  std::optional<Picture> picture_;
  VkDescriptorSet set_ = VK_NULL_HANDLE;
  VkPipelineLayout layout_ = VK_NULL_HANDLE;
  VkPipeline pipeline_ = VK_NULL_HANDLE;
};

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + 1, argv + argc);
  open_device(words.empty() ? "" : words.front());
  std::map<std::string, std::string> settings{
      {"words", "128"}, {"groups", "2"}, {"base", "0"}, {"repeat", "1"}};
  for (const std::string& word : words) {
    const std::string key = word.substr(0, word.find('='));
    const std::string& value = settings[key] = word.substr(word.find('=') + 1);
    if (word.ends_with(".spv")) Job(settings).run(word);
    if (word == "wait") std::puts("waiting");
    static_cast<void>(std::fflush(stdout));
    if (word == "wait") sleep(60);
    if (key == "fail" && value == std::to_string(width)) _exit(7);
    if (key == "crash" && value == std::to_string(width)) static_cast<void>(std::raise(SIGKILL));
  }
  _exit(0);
}
