#include "backend/cuda/adapter.hpp"

#include <algorithm>
#include <array>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cuda {
namespace {

/// What the translation to CUDA C++ handles.
constexpr std::string_view features =
    "VK_EXT_shader_subgroup_ballot VK_EXT_shader_subgroup_vote VK_KHR_shader_non_semantic_info "
    "bufferDeviceAddress computeFullSubgroups maintenance4 runtimeDescriptorArray "
    "scalarBlockLayout shaderBufferFloat32AtomicAdd shaderBufferFloat32AtomicMinMax "
    "shaderBufferFloat32Atomics shaderBufferFloat64AtomicAdd shaderBufferFloat64AtomicMinMax "
    "shaderBufferFloat64Atomics shaderBufferInt64Atomics shaderDeviceClock shaderFloat16 "
    "shaderFloat64 shaderInt16 shaderInt64 shaderInt8 shaderIntegerDotProduct "
    "shaderMaximalReconvergence shaderSharedFloat32AtomicAdd shaderSharedFloat32AtomicMinMax "
    "shaderSharedFloat32Atomics shaderSharedFloat64AtomicAdd shaderSharedFloat64AtomicMinMax "
    "shaderSharedFloat64Atomics shaderSharedInt64Atomics shaderStorageBufferArrayDynamicIndexing "
    "shaderStorageBufferArrayNonUniformIndexing shaderSubgroupClock shaderSubgroupExtendedTypes "
    "shaderSubgroupRotate shaderSubgroupRotateClustered shaderSubgroupUniformControlFlow "
    "storageBuffer16BitAccess storageBuffer8BitAccess storagePushConstant16 storagePushConstant8 "
    "subgroupArithmetic subgroupBallot subgroupClustered subgroupPartitioned subgroupQuad "
    "subgroupShuffle subgroupShuffleRelative subgroupSizeControl subgroupVote "
    "uniformAndStorageBuffer16BitAccess uniformAndStorageBuffer8BitAccess "
    "uniformBufferStandardLayout vulkanMemoryModel vulkanMemoryModelDeviceScope";

/// The newest whose code the driver loads, and that still knows the GPU.
Nvrtc choose_nvrtc(const Api& api, int sm) {
  const std::span<const Nvrtc> installed = installed_nvrtcs();
  if (installed.empty()) fail_device("{}", why_no_nvrtc());
  const int of_driver = api.version / 1000;
  const int newest = sm < 75 ? std::min(of_driver, 12) : of_driver;
  for (const Nvrtc& nvrtc : installed) {
    if (nvrtc.major <= newest) return nvrtc;
  }
  if (newest < of_driver) {
    fail_device(
        "NVRTC {} does not compile for compute capability {}.{}; install NVRTC 12, and name its "
        "folder in WAVEGRID_NVRTC",
        installed.back().major, sm / 10, sm % 10);
  }
  fail_device(
      "the driver has CUDA {}, which cannot load the code of NVRTC {}; update the driver, or "
      "install NVRTC {} and name its folder in WAVEGRID_NVRTC",
      api.version_text(), installed.back().major, newest);
}

std::vector<std::string> features_with(const DeviceOptions& options) {
  const std::vector<std::string_view> names = split(features, ' ');
  std::vector<std::string> all(names.begin(), names.end());
  if (options.robust_buffers) all.emplace_back("robustBufferAccess");
  std::ranges::sort(all);
  return all;
}

}  // namespace

Adapter::Adapter(const Api& api, int index, const DeviceOptions& options)
    : ordinal(index), robust(options.robust_buffers) {
  using enum DeviceAttribute;
  const char* const doing = "asking about the GPU";
  api.check(api.cuDeviceGet(&device, ordinal), doing);
  const auto ask = [&](DeviceAttribute attribute) {
    int value = 0;
    api.check(api.cuDeviceGetAttribute(&value, attribute, device), doing);
    return static_cast<std::uint32_t>(value);
  };
  std::array<char, 256> name{};
  api.check(api.cuDeviceGetName(name.data(), name.size() - 1, device), doing);
  std::size_t memory = 0;
  api.check(api.cuDeviceTotalMem(&memory, device), doing);

  sm = static_cast<int>(10 * ask(capability_major) + ask(capability_minor));
  if (sm < 70) {
    fail_device("{} has compute capability {}.{}, and wavegrid needs 7.0; use it through Vulkan",
                name.data(), sm / 10, sm % 10);
  }
  nvrtc = choose_nvrtc(api, sm);
  this->multiprocessors = ask(DeviceAttribute::multiprocessors);
  this->has_pools = ask(DeviceAttribute::has_pools) != 0;
  reads_pageable_memory = ask(uses_host_page_tables) != 0;

  using Kind = DeviceInfo::Kind;
  info = {.id = text("cuda:{}", ordinal),
          .name = name.data(),
          .driver = text("compute capability {}.{}, NVRTC {}", sm / 10, sm % 10, nvrtc.major),
          .api = "CUDA " + api.version_text(),
          .kind = ask(integrated) != 0 ? Kind::integrated_gpu : Kind::discrete_gpu,
          .vendor_id = 0x10de,
          .spirv_minor = 6,
          .limits = {.width = 32,
                     .min_width = 32,
                     .max_width = 32,
                     .max_group_waves = ask(max_block_threads) / 32,
                     .max_group_threads = ask(max_block_threads),
                     .default_group_threads = 256,
                     .max_group_size = {ask(max_block_x), ask(max_block_y), ask(max_block_z)},
                     .max_group_count = {ask(max_grid_x), ask(max_grid_y), ask(max_grid_z)},
                     .max_shared_bytes = ask(max_shared_bytes),
                     .max_push_constant_bytes = 256,
                     .max_uniform_bytes = 64 << 10,
                     // In arrays. See check_parameters for the limit on single ones.
                     .max_buffers = 1 << 20,
                     .max_uniform_blocks = 12,
                     .buffer_alignment = 16,
                     // Kernels index with 32 bits.
                     .max_buffer_bytes = max_uint32 & ~3U,
                     .max_allocation_bytes = memory,
                     .memory_bytes = memory,
                     .max_sampled_images = 0,
                     .max_samplers = 0,
                     .max_image_1d = 0,
                     .max_image_layers = 0,
                     .max_buffer_texels = 0,
                     .texel_buffer_alignment = 16},
          .features = features_with(options),
          .groups_keep_running = true,
          // The driver has no attribute for the files or the granules. They are those of the
          // toolkit's cuda_occupancy.h, which knows compute capabilities up to 12.
          .compute_unit = {.max_waves = ask(multiprocessor_threads) / 32,
                           .max_groups = ask(multiprocessor_blocks),
                           .register_files = 4,
                           .file_registers = ask(multiprocessor_registers) / 4,
                           .register_granule = 8,
                           .max_thread_registers = 255,
                           .shared_bytes = ask(multiprocessor_shared_bytes),
                           .shared_granule = sm < 80 ? 256U : 128U,
                           .reserved_shared_bytes = ask(reserved_shared_bytes),
                           .is_estimate = sm >= 130}};
}

}  // namespace wavegrid::cuda
