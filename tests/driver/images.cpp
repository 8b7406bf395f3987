#include "driver/images.hpp"

#include <cstring>
#include <numeric>

namespace wavegrid::test {

using std::uint32_t;

VkImageCreateInfo image_info(VkFormat format, VkExtent3D size, uint32_t levels, uint32_t layers) {
  return {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
          .imageType = size.depth > 1    ? VK_IMAGE_TYPE_3D
                       : size.height > 1 ? VK_IMAGE_TYPE_2D
                                         : VK_IMAGE_TYPE_1D,
          .format = format,
          .extent = size,
          .mipLevels = levels,
          .arrayLayers = layers,
          .samples = VK_SAMPLE_COUNT_1_BIT,
          .usage = VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                   VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_STORAGE_BIT};
}

Words counting(std::size_t count, uint32_t first) {
  Words words(count);
  std::iota(words.begin(), words.end(), first);
  return words;
}

VkImage ImageGpu::image(const VkImageCreateInfo& info, VkDeviceMemory in, VkDeviceSize at) {
  VkImage made = make(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, made, &needs);
  must(vkBindImageMemory(device, made, in != nullptr ? in : memory(needs.size), at));
  make_general(made);
  return made;
}

void ImageGpu::make_general(VkImage made) {
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .newLayout = general,
                                    .image = made,
                                    .subresourceRange = all_of_it};
  run([&](VkCommandBuffer commands) {
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                         VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 0, nullptr, 1, &change);
  });
}

VkImageView ImageGpu::view(VkImage of, VkImageViewType type, VkFormat format,
                           VkImageSubresourceRange part, VkComponentMapping swizzle) {
  return make(
      vkCreateImageView, vkDestroyImageView,
      {VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, nullptr, 0, of, type, format, swizzle, part});
}

VkSampler ImageGpu::sampler(VkSamplerCreateInfo info) {
  info.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO;
  return make(vkCreateSampler, vkDestroySampler, info);
}

void ImageGpu::upload(VkImage to, VkExtent3D size, const Words& words,
                      VkImageSubresourceLayers part) {
  const Buffer from = buffer(words);
  const VkBufferImageCopy region{.imageSubresource = part, .imageExtent = size};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyBufferToImage(commands, from.handle, to, general, 1, &region);
  });
}

Words ImageGpu::download(VkImage from, VkExtent3D size, std::size_t words,
                         VkImageSubresourceLayers part) {
  const Buffer to = buffer(Words(words));
  const VkBufferImageCopy region{.imageSubresource = part, .imageExtent = size};
  run([&](VkCommandBuffer commands) {
    vkCmdCopyImageToBuffer(commands, from, general, to.handle, 1, &region);
  });
  return to.read();
}

Words ImageGpu::apply(const Subject& subject, const std::string& statements, const Words& given) {
  const std::string source = R"(
    #extension GL_EXT_shader_image_load_formatted : require
    layout(local_size_x = 32) in;
    layout(binding = 0) buffer Data { uvec4 data[]; };
    layout(binding = 1) uniform )" +
                             subject.declaration + R"( image;
    #define n int(gl_GlobalInvocationID.x)
    void give(uvec4 result) { data[n] = result; }
    void give(ivec4 result) { data[n] = uvec4(result); }
    void give(vec4 result) { data[n] = floatBitsToUint(result); }
    void main() {
      if (n >= data.length()) return;
      uvec4 u = data[n];
      ivec4 i = ivec4(u);
      vec4 f = uintBitsToFloat(u);)" +
                             statements + "}";
  if (!kernels_.contains(source)) kernels_[source] = kernel(source, {storage, subject.type});
  const Kernel& program = kernels_[source];
  const Buffer data = buffer(given);
  VkDescriptorSet descriptors = set(program, {data});
  if (subject.texels != nullptr) {
    write_texels(descriptors, 1, subject.type, subject.texels);
  } else {
    write_image(descriptors, 1, subject.type, {subject.sampler, subject.view, general});
  }
  run(program, descriptors, static_cast<uint32_t>(given.size() / 4 + 31) / 32);
  return data.read();
}

std::vector<Vec4> ImageGpu::apply(const Subject& subject, const std::string& statements,
                                  const std::vector<Vec4>& given) {
  Words words(4 * given.size());
  std::memcpy(words.data(), given.data(), 4 * words.size());
  words = apply(subject, statements, words);
  std::vector<Vec4> results(given.size());
  std::memcpy(results.data(), words.data(), 4 * words.size());
  return results;
}

}  // namespace wavegrid::test
