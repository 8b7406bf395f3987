#define SPV_ENABLE_UTILITY_CODE  // for the names of capabilities

#include <algorithm>
#include <set>

#include "spirv/reflect.hpp"
#include "spirv/reflect_images.hpp"
#include "support/fail.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;
using Features = std::set<std::string>;

/// Empty where every device has it, or where the instructions decide. Null where it is unknown.
const char* feature_for(spv::Capability capability) {
  using enum spv::Capability;
  switch (capability) {
    case Matrix:
    case Shader:
    case InputAttachment:
    case Sampled1D:
    case Image1D:
    case SampledBuffer:
    case ImageBuffer:
    case ImageQuery:
    case DerivativeControl:
    case StorageImageExtendedFormats:
    case DeviceGroup:
    case ShaderNonUniform:
    case GroupNonUniform:
    case Int64Atomics:
    case AtomicFloat16AddEXT:
    case AtomicFloat32AddEXT:
    case AtomicFloat64AddEXT:
    case AtomicFloat16MinMaxEXT:
    case AtomicFloat32MinMaxEXT:
    case AtomicFloat64MinMaxEXT:
    case DenormPreserve:
    case DenormFlushToZero:
    case SignedZeroInfNanPreserve:
    case RoundingModeRTE:
    case RoundingModeRTZ: return "";
    case Float16: return "shaderFloat16";
    case Float64: return "shaderFloat64";
    case Int8: return "shaderInt8";
    case Int16: return "shaderInt16";
    case Int64: return "shaderInt64";
    case StorageBuffer8BitAccess: return "storageBuffer8BitAccess";
    case UniformAndStorageBuffer8BitAccess: return "uniformAndStorageBuffer8BitAccess";
    case StoragePushConstant8: return "storagePushConstant8";
    case StorageBuffer16BitAccess: return "storageBuffer16BitAccess";
    case UniformAndStorageBuffer16BitAccess: return "uniformAndStorageBuffer16BitAccess";
    case StoragePushConstant16: return "storagePushConstant16";
    case StorageImageReadWithoutFormat: return "shaderStorageImageReadWithoutFormat";
    case StorageImageWriteWithoutFormat: return "shaderStorageImageWriteWithoutFormat";
    case VariablePointersStorageBuffer: return "variablePointersStorageBuffer";
    case VariablePointers: return "variablePointers";
    case PhysicalStorageBufferAddresses: return "bufferDeviceAddress";
    case VulkanMemoryModel: return "vulkanMemoryModel";
    case VulkanMemoryModelDeviceScope: return "vulkanMemoryModelDeviceScope";
    case GroupNonUniformVote: return "subgroupVote";
    case GroupNonUniformArithmetic: return "subgroupArithmetic";
    case GroupNonUniformBallot:
    case GroupNonUniformPartitionedNV: return "subgroupBallot";
    case GroupNonUniformShuffle: return "subgroupShuffle";
    case GroupNonUniformShuffleRelative: return "subgroupShuffleRelative";
    case GroupNonUniformClustered: return "subgroupClustered";
    case GroupNonUniformQuad: return "subgroupQuad";
    case GroupNonUniformRotateKHR: return "shaderSubgroupRotate";
    case SubgroupBallotKHR: return "VK_EXT_shader_subgroup_ballot";
    case SubgroupVoteKHR: return "VK_EXT_shader_subgroup_vote";
    case DotProduct:
    case DotProductInputAll:
    case DotProductInput4x8Bit:
    case DotProductInput4x8BitPacked: return "shaderIntegerDotProduct";
    case WorkgroupMemoryExplicitLayoutKHR: return "workgroupMemoryExplicitLayout";
    case WorkgroupMemoryExplicitLayout8BitAccessKHR:
      return "workgroupMemoryExplicitLayout8BitAccess";
    case WorkgroupMemoryExplicitLayout16BitAccessKHR:
      return "workgroupMemoryExplicitLayout16BitAccess";
    case ShaderClockKHR: return "shaderSubgroupClock";
    case ExpectAssumeKHR: return "shaderExpectAssume";
    case FloatControls2: return "shaderFloatControls2";
    case CooperativeMatrixKHR: return "cooperativeMatrix";
    case QuadControlKHR: return "shaderQuadControl";
    case ImageGatherExtended: return "shaderImageGatherExtended";
    case MinLod: return "shaderResourceMinLod";
    case SparseResidency: return "shaderResourceResidency";
    case ImageCubeArray:
    case SampledCubeArray: return "imageCubeArray";
    case StorageImageMultisample:
    case ImageMSArray: return "shaderStorageImageMultisample";
    case Int64ImageEXT: return "shaderImageInt64Atomics";
    case RayQueryKHR: return "rayQuery";
    case ComputeDerivativeGroupQuadsKHR: return "computeDerivativeGroupQuads";
    case ComputeDerivativeGroupLinearKHR: return "computeDerivativeGroupLinear";
    case RuntimeDescriptorArray: return "runtimeDescriptorArray";
    case UniformBufferArrayDynamicIndexing: return "shaderUniformBufferArrayDynamicIndexing";
    case UniformBufferArrayNonUniformIndexing: return "shaderUniformBufferArrayNonUniformIndexing";
    case SampledImageArrayDynamicIndexing: return "shaderSampledImageArrayDynamicIndexing";
    case SampledImageArrayNonUniformIndexing: return "shaderSampledImageArrayNonUniformIndexing";
    case StorageBufferArrayDynamicIndexing: return "shaderStorageBufferArrayDynamicIndexing";
    case StorageBufferArrayNonUniformIndexing: return "shaderStorageBufferArrayNonUniformIndexing";
    case StorageImageArrayDynamicIndexing: return "shaderStorageImageArrayDynamicIndexing";
    case StorageImageArrayNonUniformIndexing: return "shaderStorageImageArrayNonUniformIndexing";
    case UniformTexelBufferArrayDynamicIndexing:
      return "shaderUniformTexelBufferArrayDynamicIndexing";
    case UniformTexelBufferArrayNonUniformIndexing:
      return "shaderUniformTexelBufferArrayNonUniformIndexing";
    case StorageTexelBufferArrayDynamicIndexing:
      return "shaderStorageTexelBufferArrayDynamicIndexing";
    case StorageTexelBufferArrayNonUniformIndexing:
      return "shaderStorageTexelBufferArrayNonUniformIndexing";
    default: return nullptr;
  }
}

void add_mode(const Instruction& mode, Features& features) {
  using enum spv::ExecutionMode;
  const auto kind = mode.as<spv::ExecutionMode>(1);
  switch (kind) {
    case MaximallyReconvergesKHR: features.insert("shaderMaximalReconvergence"); break;
    case SubgroupUniformControlFlowKHR: features.insert("shaderSubgroupUniformControlFlow"); break;
    case DenormPreserve:
    case DenormFlushToZero:
    case SignedZeroInfNanPreserve:
    case RoundingModeRTE:
    case RoundingModeRTZ:
      features.insert(text("shader{}Float{}", spv::ExecutionModeToString(kind), mode.word(2)));
      break;
    default: break;
  }
}

bool between(spv::Op op, spv::Op first, spv::Op last) {
  return op >= first && op <= last;
}

/// Vulkan has a feature for each kind of memory, type and family of operations.
void add_atomic(const Index& index, const Instruction& atomic, Features& features) {
  const bool adds = atomic.op == OpAtomicFAddEXT;
  const bool compares = atomic.op == OpAtomicFMinEXT || atomic.op == OpAtomicFMaxEXT;
  if (!adds && !compares && !between(atomic.op, OpAtomicLoad, OpAtomicXor)) return;
  const Instruction& pointer = index[index[atomic.id(0)].type];
  if (pointer.op != OpTypePointer) return;
  const Instruction& type = index[pointer.id(1)];
  const auto storage = pointer.as<spv::StorageClass>(0);
  const char* memory = storage == spv::StorageClass::Workgroup ? "Shared"
                       : storage == spv::StorageClass::Image   ? "Image"
                                                               : "Buffer";
  if (type.op == OpTypeFloat) {
    features.insert(text("shader{}Float{}Atomic{}", memory, type.word(0),
                         adds       ? "Add"
                         : compares ? "MinMax"
                                    : "s"));
  } else if (type.op == OpTypeInt && type.word(0) == 64) {
    features.insert(text("shader{}Int64Atomics", memory));
  }
}

/// As Vulkan's features name the kind of descriptor that an array variable holds.
const char* descriptor_class(const Index& index, const Instruction& variable) {
  const Instruction& type = index[index.pointee(variable.result).id(0)];
  if (type.op == OpTypeStruct) return "StorageBuffer";
  if (unsupported_descriptor(index, type) != nullptr) return "SampledImage";
  switch (opaque_descriptor(index, type).kind) {
    case Resource::Kind::image: return "StorageImage";
    case Resource::Kind::uniform_texel_buffer: return "UniformTexelBuffer";
    case Resource::Kind::storage_texel_buffer: return "StorageTexelBuffer";
    default: return "SampledImage";
  }
}

/// Compilers often leave out the capability for indexing an array of descriptors.
void add_indexing(const Index& index, const Instruction& chain, Features& features) {
  if (!chain.is_access_chain() || chain.operands.size() < 2) return;
  const Instruction& variable = index[chain.id(0)];
  if (!index.decoration(variable.result, spv::Decoration::Binding)) return;
  const spv::Op type = index.pointee(variable.result).op;
  if (type != OpTypeArray && type != OpTypeRuntimeArray) return;
  const spv::Op element = index[chain.id(1)].op;
  if (between(element, OpConstantTrue, OpSpecConstantOp)) return;
  const bool is_non_uniform = index.decoration(chain.result, spv::Decoration::NonUniform) ||
                              index.decoration(chain.id(1), spv::Decoration::NonUniform);
  features.insert(text("shader{}Array{}Indexing", descriptor_class(index, variable),
                       is_non_uniform ? "NonUniform" : "Dynamic"));
}

bool is_extended_type(const Index& index, Id id) {
  const Instruction& type = index[id];
  if (type.op == OpTypeVector) return is_extended_type(index, type.id(0));
  return (type.op == OpTypeInt && type.word(0) != 32) ||
         (type.op == OpTypeFloat && type.word(0) == 16);
}

}  // namespace

bool is_partitioned_arithmetic(const Instruction& instruction) {
  return between(instruction.op, OpGroupNonUniformIAdd, OpGroupNonUniformLogicalXor) &&
         instruction.as<spv::GroupOperation>(1) >= spv::GroupOperation::PartitionedReduceNV;
}

bool is_wave_operation(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  return between(op, OpGroupNonUniformElect, OpGroupNonUniformQuadSwap) ||
         between(op, OpSubgroupBallotKHR, OpSubgroupFirstInvocationKHR) ||
         between(op, OpSubgroupAllKHR, OpSubgroupReadInvocationKHR) ||
         between(op, OpGroupNonUniformQuadAllKHR, OpGroupNonUniformQuadAnyKHR) ||
         op == OpGroupNonUniformPartitionNV || op == OpCooperativeMatrixMulAddKHR;
}

std::vector<std::string> required_features(const Index& index) {
  const Module& module = index.module();
  Features features;
  for (const Instruction& declared : module.capabilities) {
    const auto capability = declared.as<spv::Capability>(0);
    const char* feature = feature_for(capability);
    features.insert(feature != nullptr
                        ? feature
                        : text("SPIR-V capability {}", spv::CapabilityToString(capability)));
  }
  for (const Instruction& mode : module.modes) add_mode(mode, features);
  for (const Instruction& global : module.globals) {
    if (global.op == OpVariable && global.operands.size() > 1 &&
        global.as<spv::StorageClass>(0) == spv::StorageClass::Workgroup) {
      features.insert("shaderZeroInitializeWorkgroupMemory");
    }
  }
  for (const Instruction* instruction : index.reachable()) {
    add_atomic(index, *instruction, features);
    add_indexing(index, *instruction, features);
    if (is_partitioned_arithmetic(*instruction)) features.insert("subgroupPartitioned");
    if (is_wave_operation(*instruction) && is_extended_type(index, instruction->type)) {
      features.insert("shaderSubgroupExtendedTypes");
    }
  }
  // This capability has no feature of its own. It comes with descriptor indexing, as this one does.
  const auto is_non_uniform = [](auto& name) { return name.ends_with("NonUniformIndexing"); };
  if (module.has(spv::Capability::ShaderNonUniform) &&
      std::ranges::none_of(features, is_non_uniform))
    features.insert("runtimeDescriptorArray");
  features.erase("");
  return {features.begin(), features.end()};
}

}  // namespace wavegrid::spirv
