// The commands of Vulkan 1.3 that need a queue for graphics or for sparse memory.
#include <algorithm>
#include <tuple>

#include "driver/entry.hpp"

namespace wavegrid::driver {
namespace {

[[noreturn]] void fail_for_graphics() {
  throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, "the device has no graphics, only compute"};
}

constexpr auto refuse = [](auto...) { fail_for_graphics(); };

constexpr auto refuse_object = [](VkDevice, const void*, const void*, auto* made) {
  *made = nullptr;
  fail_for_graphics();
};

void refuse_pipelines(VkDevice, VkPipelineCache, std::uint32_t count, const void*, const void*,
                      VkPipeline* pipelines) {
  std::fill_n(pipelines, count, nullptr);
  fail_for_graphics();
}

void refuse_sparse(VkQueue, std::uint32_t, const VkBindSparseInfo*, VkFence) {
  throw Failure{VK_ERROR_FEATURE_NOT_PRESENT, "the device has no sparse memory"};
}

/// The count is the last argument but one.
constexpr auto list_none = [](auto... given) {
  *std::get<sizeof...(given) - 2>(std::tuple(given...)) = 0;
};

}  // namespace

Entries graphics_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateGraphicsPipelines, refuse_pipelines),
      WAVEGRID_ENTRY(vkCreateRenderPass, refuse_object),
      WAVEGRID_ENTRY(vkCreateRenderPass2, refuse_object),
      WAVEGRID_ENTRY(vkCreateFramebuffer, refuse_object),
      WAVEGRID_ENTRY(vkDestroyRenderPass, do_nothing),
      WAVEGRID_ENTRY(vkDestroyFramebuffer, do_nothing),
      WAVEGRID_ENTRY(vkGetRenderAreaGranularity, do_nothing),
      WAVEGRID_ENTRY(vkQueueBindSparse, refuse_sparse),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties, list_none),
      WAVEGRID_ENTRY(vkGetPhysicalDeviceSparseImageFormatProperties2, list_none),
      WAVEGRID_ENTRY(vkGetImageSparseMemoryRequirements, list_none),
      WAVEGRID_ENTRY(vkGetImageSparseMemoryRequirements2, list_none),
      WAVEGRID_ENTRY(vkGetDeviceImageSparseMemoryRequirements, list_none),
      WAVEGRID_ENTRY(vkCmdBeginQuery, refuse),
      WAVEGRID_ENTRY(vkCmdBeginRenderPass, refuse),
      WAVEGRID_ENTRY(vkCmdBeginRenderPass2, refuse),
      WAVEGRID_ENTRY(vkCmdBeginRendering, refuse),
      WAVEGRID_ENTRY(vkCmdBindIndexBuffer, refuse),
      WAVEGRID_ENTRY(vkCmdBindVertexBuffers, refuse),
      WAVEGRID_ENTRY(vkCmdBindVertexBuffers2, refuse),
      WAVEGRID_ENTRY(vkCmdBlitImage, refuse),
      WAVEGRID_ENTRY(vkCmdBlitImage2, refuse),
      WAVEGRID_ENTRY(vkCmdClearAttachments, refuse),
      WAVEGRID_ENTRY(vkCmdClearDepthStencilImage, refuse),
      WAVEGRID_ENTRY(vkCmdDraw, refuse),
      WAVEGRID_ENTRY(vkCmdDrawIndexed, refuse),
      WAVEGRID_ENTRY(vkCmdDrawIndexedIndirect, refuse),
      WAVEGRID_ENTRY(vkCmdDrawIndexedIndirectCount, refuse),
      WAVEGRID_ENTRY(vkCmdDrawIndirect, refuse),
      WAVEGRID_ENTRY(vkCmdDrawIndirectCount, refuse),
      WAVEGRID_ENTRY(vkCmdEndQuery, refuse),
      WAVEGRID_ENTRY(vkCmdEndRenderPass, refuse),
      WAVEGRID_ENTRY(vkCmdEndRenderPass2, refuse),
      WAVEGRID_ENTRY(vkCmdEndRendering, refuse),
      WAVEGRID_ENTRY(vkCmdNextSubpass, refuse),
      WAVEGRID_ENTRY(vkCmdNextSubpass2, refuse),
      WAVEGRID_ENTRY(vkCmdResolveImage, refuse),
      WAVEGRID_ENTRY(vkCmdResolveImage2, refuse),
      WAVEGRID_ENTRY(vkCmdSetBlendConstants, refuse),
      WAVEGRID_ENTRY(vkCmdSetCullMode, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthBias, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthBiasEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthBounds, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthBoundsTestEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthCompareOp, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthTestEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetDepthWriteEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetFrontFace, refuse),
      WAVEGRID_ENTRY(vkCmdSetLineWidth, refuse),
      WAVEGRID_ENTRY(vkCmdSetPrimitiveRestartEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetPrimitiveTopology, refuse),
      WAVEGRID_ENTRY(vkCmdSetRasterizerDiscardEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetScissor, refuse),
      WAVEGRID_ENTRY(vkCmdSetScissorWithCount, refuse),
      WAVEGRID_ENTRY(vkCmdSetStencilCompareMask, refuse),
      WAVEGRID_ENTRY(vkCmdSetStencilOp, refuse),
      WAVEGRID_ENTRY(vkCmdSetStencilReference, refuse),
      WAVEGRID_ENTRY(vkCmdSetStencilTestEnable, refuse),
      WAVEGRID_ENTRY(vkCmdSetStencilWriteMask, refuse),
      WAVEGRID_ENTRY(vkCmdSetViewport, refuse),
      WAVEGRID_ENTRY(vkCmdSetViewportWithCount, refuse),
  };
  return entries;
}

}  // namespace wavegrid::driver
