// Decides where barriers go: before a command that touches what an earlier one wrote, or writes
// what an earlier one read, with no barrier since.
//
// A barrier holds back only the stage that needs it, since one that also covers transfers and
// indirect reads makes a chain of small kernels half as slow again on an H100. So each stage has
// its own record of how far it has been ordered.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <vulkan/vulkan_core.h>

#include "support/arithmetic.hpp"

namespace wavegrid::vulkan {

struct Touch {
  std::uint64_t first = 0;
  std::uint64_t end = max_uint64;
  bool writes = true;
  std::uint64_t epoch = 0;  ///< How many barriers came before it, plus one.
};

/// What has touched one buffer or image.
struct History {
  std::vector<Touch> touches;  ///< Oldest first.
  std::uint64_t last_batch = 0;
};

struct Use {
  /// Null for a kernel that follows addresses, which may read and write any buffer.
  History* history = nullptr;
  Touch touch = {};
};

struct Barrier {
  VkPipelineStageFlags from = 0;
  VkPipelineStageFlags to = 0;
};

class Hazards {
 public:
  static constexpr std::array<VkPipelineStageFlags, 3> stages{VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                                                              VK_PIPELINE_STAGE_TRANSFER_BIT,
                                                              VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT};

  /// Notes a command, and gives the barrier that must come before it, if any.
  std::optional<Barrier> add(VkPipelineStageFlags command_stages, std::span<const Use> uses);

  /// Notes and gives a barrier after which these stages follow all earlier commands, unless they
  /// do already.
  std::optional<Barrier> order(VkPipelineStageFlags later_stages);

 private:
  struct Ordered {
    std::uint64_t through_epoch = 0;
    VkPipelineStageFlags unordered = 0;  // the stages of the commands since
  };

  bool conflicts(const Ordered& stage, const Use& use) const;

  std::uint64_t epoch_ = 1;
  std::uint64_t last_address_epoch_ = 0;
  std::array<Ordered, stages.size()> ordered_;
};

}  // namespace wavegrid::vulkan
