#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <wavegrid/grid.hpp>

namespace wavegrid {

/// A profile file has a key for each member.
struct Limits {
  std::uint32_t width = 0;  ///< Lanes in a wave, unless a kernel pins another width.
  std::uint32_t min_width = 0;
  std::uint32_t max_width = 0;
  std::uint32_t max_group_waves = 0;
  std::uint32_t max_group_threads = 0;
  std::uint32_t default_group_threads = 0;  ///< For kernels that leave their group size open.
  Extent max_group_size;
  Extent max_group_count;  ///< Of one native dispatch. wavegrid splits larger grids.
  std::uint32_t max_shared_bytes = 0;
  std::uint32_t max_push_constant_bytes = 0;
  std::uint32_t max_uniform_bytes = 0;
  std::uint32_t max_buffers = 0;  ///< That one kernel binds.
  std::uint32_t max_uniform_blocks = 0;
  std::uint32_t max_images = 0;
  std::uint32_t max_image_2d = 0;  ///< Texels along an axis.
  std::uint32_t max_image_3d = 0;
  std::uint32_t buffer_alignment = 0;  ///< Slices that start elsewhere are bound through a copy.
  std::uint64_t max_buffer_bytes = 0;  ///< That one argument spans.
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t memory_bytes = 0;
  // These start as what every Vulkan device offers.
  std::uint32_t max_sampled_images = 16;  ///< That one kernel binds, with read-only texel buffers.
  std::uint32_t max_samplers = 16;
  std::uint32_t max_image_1d = 4096;
  std::uint32_t max_image_layers = 256;
  std::uint32_t max_buffer_texels = 65536;     ///< Of one texel buffer.
  std::uint32_t texel_buffer_alignment = 256;  ///< As `buffer_alignment`, for texel buffers.

  bool operator==(const Limits&) const = default;
};

/// What the groups that run side by side share: NVIDIA's multiprocessor, or AMD's compute unit.
/// A member is 0 where it is not known, or sets no limit.
struct ComputeUnit {
  std::uint32_t max_waves = 0;  ///< Resident at once, at the device's own width.
  std::uint32_t max_groups = 0;
  std::uint32_t register_files = 0;    ///< A wave's registers all come from one.
  std::uint32_t file_registers = 0;    ///< Of 32 bits, in each file.
  std::uint32_t register_granule = 0;  ///< A thread's are rounded up to a multiple of this.
  std::uint32_t max_thread_registers = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t shared_granule = 0;
  std::uint32_t reserved_shared_bytes = 0;  ///< That the system adds to each group's.
  bool is_estimate = true;                  ///< No vendor's figures or measurement confirm it.

  bool operator==(const ComputeUnit&) const = default;
};

struct DeviceInfo {
  enum class Kind { discrete_gpu, integrated_gpu, other_gpu, software, engine };

  std::string id;  ///< What Device::open takes, such as "vulkan:0".
  std::string name;
  std::string driver;
  std::string api;  ///< Such as "Vulkan 1.3".
  Kind kind = Kind::software;
  std::uint32_t vendor_id = 0;
  std::uint32_t spirv_minor = 0;  ///< It takes SPIR-V up to 1.spirv_minor.
  Limits limits;
  std::vector<std::string> features;  ///< By their Vulkan names, sorted.
  /// Whether a group that has started is promised to keep running while others wait for it.
  bool groups_keep_running = false;
  ComputeUnit compute_unit = {};

  bool has(std::string_view feature) const {
    return std::binary_search(features.begin(), features.end(), feature);
  }
};

/// What a device has done since it was opened.
struct Statistics {
  std::uint64_t kernels_compiled = 0;  ///< From source; the rest came from the disk cache.
  std::uint64_t kernels_cached = 0;
  std::uint64_t pipelines_compiled = 0;  ///< By the driver; the rest came from the disk cache.
  std::uint64_t pipelines_cached = 0;
  std::uint64_t dispatches = 0;  ///< Native ones: a split or ragged grid takes several.
  std::uint64_t barriers = 0;
  std::uint64_t submissions = 0;
  std::uint64_t bytes_allocated = 0;  ///< For buffers and images, freed ones included.
};

}  // namespace wavegrid
