#include "geometry/profile.hpp"
#include "support/strings.hpp"

namespace wavegrid::geometry {
namespace {

constexpr std::string_view names =
    "VK_EXT_shader_subgroup_ballot VK_EXT_shader_subgroup_vote VK_KHR_shader_non_semantic_info "
    "bufferDeviceAddress computeFullSubgroups cooperativeMatrix maintenance4 robustBufferAccess "
    "runtimeDescriptorArray scalarBlockLayout shaderBufferFloat16AtomicAdd "
    "shaderBufferFloat16AtomicMinMax shaderBufferFloat16Atomics shaderBufferFloat32AtomicAdd "
    "shaderBufferFloat32AtomicMinMax shaderBufferFloat32Atomics shaderBufferFloat64AtomicAdd "
    "shaderBufferFloat64AtomicMinMax shaderBufferFloat64Atomics shaderBufferInt64Atomics "
    "shaderDenormFlushToZeroFloat16 shaderDenormFlushToZeroFloat32 shaderDenormFlushToZeroFloat64 "
    "shaderDenormPreserveFloat16 shaderDenormPreserveFloat32 shaderDenormPreserveFloat64 "
    "shaderDeviceClock shaderExpectAssume shaderFloat16 shaderFloat64 shaderFloatControls2 "
    "shaderImageFloat32AtomicAdd shaderImageFloat32AtomicMinMax shaderImageFloat32Atomics "
    "shaderImageGatherExtended shaderImageInt64Atomics shaderInt16 shaderInt64 shaderInt8 "
    "shaderIntegerDotProduct shaderMaximalReconvergence shaderQuadControl "
    "shaderRoundingModeRTEFloat16 shaderRoundingModeRTEFloat32 shaderRoundingModeRTEFloat64 "
    "shaderRoundingModeRTZFloat16 shaderRoundingModeRTZFloat32 shaderRoundingModeRTZFloat64 "
    "shaderSampledImageArrayDynamicIndexing shaderSampledImageArrayNonUniformIndexing "
    "shaderSharedFloat16AtomicAdd shaderSharedFloat16AtomicMinMax shaderSharedFloat16Atomics "
    "shaderSharedFloat32AtomicAdd shaderSharedFloat32AtomicMinMax shaderSharedFloat32Atomics "
    "shaderSharedFloat64AtomicAdd shaderSharedFloat64AtomicMinMax shaderSharedFloat64Atomics "
    "shaderSharedInt64Atomics shaderSignedZeroInfNanPreserveFloat16 "
    "shaderSignedZeroInfNanPreserveFloat32 shaderSignedZeroInfNanPreserveFloat64 "
    "shaderStorageBufferArrayDynamicIndexing shaderStorageBufferArrayNonUniformIndexing "
    "shaderStorageImageArrayDynamicIndexing shaderStorageImageArrayNonUniformIndexing "
    "shaderStorageImageExtendedFormats shaderStorageImageReadWithoutFormat "
    "shaderStorageImageWriteWithoutFormat shaderStorageTexelBufferArrayDynamicIndexing "
    "shaderStorageTexelBufferArrayNonUniformIndexing shaderSubgroupClock "
    "shaderSubgroupExtendedTypes shaderSubgroupRotate shaderSubgroupRotateClustered "
    "shaderSubgroupUniformControlFlow shaderUniformBufferArrayDynamicIndexing "
    "shaderUniformBufferArrayNonUniformIndexing shaderUniformTexelBufferArrayDynamicIndexing "
    "shaderUniformTexelBufferArrayNonUniformIndexing shaderZeroInitializeWorkgroupMemory "
    "storageBuffer16BitAccess storageBuffer8BitAccess storagePushConstant16 storagePushConstant8 "
    "subgroupArithmetic subgroupBallot subgroupClustered subgroupPartitioned subgroupQuad "
    "subgroupShuffle subgroupShuffleRelative subgroupSizeControl subgroupVote "
    "uniformAndStorageBuffer16BitAccess uniformAndStorageBuffer8BitAccess "
    "uniformBufferStandardLayout variablePointers variablePointersStorageBuffer vulkanMemoryModel "
    "vulkanMemoryModelAvailabilityVisibilityChains vulkanMemoryModelDeviceScope "
    "workgroupMemoryExplicitLayout workgroupMemoryExplicitLayout16BitAccess "
    "workgroupMemoryExplicitLayout8BitAccess workgroupMemoryExplicitLayoutScalarBlockLayout";

}  // namespace

std::span<const std::string> known_features() {
  static const std::vector<std::string> features = [] {
    const std::vector<std::string_view> parts = split(names, ' ');
    std::vector<std::string> sorted(parts.begin(), parts.end());
    std::ranges::sort(sorted);
    return sorted;
  }();
  return features;
}

}  // namespace wavegrid::geometry
