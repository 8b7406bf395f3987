// From SPIR-V and a program's constants to the engine's code.
#include "driver/pipeline.hpp"

#include <cfenv>
#include <chrono>

#include "driver/device.hpp"
#include "driver/entry.hpp"
#include "driver/excesses.hpp"
#include "driver/layouts.hpp"
#include "driver/runner.hpp"
#include "driver/specialization.hpp"
#include "engine/code/lanes.hpp"
#include "geometry/group_size.hpp"
#include "geometry/profile.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/safeguards.hpp"
#include "support/disk_cache.hpp"
#include "support/strings.hpp"
#include "watch/portrait.hpp"

namespace wavegrid::driver {
namespace {

using std::uint32_t;
using Stage = VkPipelineShaderStageCreateInfo;

/// Constants are folded on the program's thread, which may round otherwise, flush denormals or
/// trap.
class DefaultFloats {
 public:
  DefaultFloats() {
    static_cast<void>(std::fegetenv(&programs_));
    static_cast<void>(std::fesetenv(FE_DFL_ENV));
  }
  DefaultFloats(const DefaultFloats&) = delete;
  DefaultFloats& operator=(const DefaultFloats&) = delete;
  ~DefaultFloats() { static_cast<void>(std::fesetenv(&programs_)); }

 private:
  std::fenv_t programs_{};
};

/// The stage's choice comes before the pipeline's, and that before the device's.
void settle_robustness(const Device& device, const VkComputePipelineCreateInfo& info,
                       watch::Kernel& kernel) {
  VkPipelineRobustnessCreateInfoEXT chosen{};
  for (const void* chain : {info.pNext, info.stage.pNext}) {
    const auto* given = find_in<const VkPipelineRobustnessCreateInfoEXT>(
        chain, VK_STRUCTURE_TYPE_PIPELINE_ROBUSTNESS_CREATE_INFO_EXT);
    if (given != nullptr) chosen = *given;
  }
  const auto of_buffers = [&](VkPipelineRobustnessBufferBehaviorEXT behaviour) {
    return behaviour == VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DEVICE_DEFAULT_EXT
               ? device.features.contains("robustBufferAccess")
               : behaviour != VK_PIPELINE_ROBUSTNESS_BUFFER_BEHAVIOR_DISABLED_EXT;
  };
  kernel.has_robust_storage = of_buffers(chosen.storageBuffers);
  kernel.has_robust_uniforms = of_buffers(chosen.uniformBuffers);
  kernel.has_robust_images =
      chosen.images == VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DEVICE_DEFAULT_EXT
          ? device.features.contains("robustImageAccess")
          : chosen.images != VK_PIPELINE_ROBUSTNESS_IMAGE_BEHAVIOR_DISABLED_EXT;
  for (uint32_t set = 0; set < info.layout->sets.size(); ++set) {
    for (const auto& [number, binding] : info.layout->sets[set]->bindings) {
      if (binding.is_inline()) kernel.inline_blocks.emplace(set, number);
    }
  }
}

uint32_t pinned_width(const Stage& stage) {
  const auto* pin = find_in<const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo>(
      stage.pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  return pin != nullptr ? geometry::checked_width(pin->requiredSubgroupSize) : 0;
}

void build(Device& device, const VkComputePipelineCreateInfo& info, Program& program) {
  const DefaultFloats floats;
  const Stage& stage = info.stage;
  watch::Kernel& kernel = program.kernel;
  kernel.module = spirv::parse(stage.module->words);
  spirv::check_nesting(kernel.module);
  spirv::flatten_decorations(kernel.module);
  spirv::select_entry(kernel.module, stage.pName);
  if (stage.pSpecializationInfo != nullptr) {
    kernel.constants = specialize(kernel.module, *stage.pSpecializationInfo);
  }
  settle_robustness(device, info, kernel);

  const bool has_full_waves =
      (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT) != 0;
  const Shape shape{
      .group_size = spirv::declared_group_size(kernel.module).size,
      .pinned_width = pinned_width(stage),
      .has_full_waves = has_full_waves,
      .may_vary =
          (kernel.module.minor >= 6 && !has_full_waves) ||
          (stage.flags & VK_PIPELINE_SHADER_STAGE_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT) != 0};
  const Limits& limits = device.gpu.info.limits;
  const std::uint64_t threads = shape.group_size.volume();
  if (threads == 0 || threads > engine::max_lanes) {
    fail("a group of {} has {} threads, and the device takes 1 to {}", to_string(shape.group_size),
         threads, limits.max_group_threads);
  }
  const uint32_t width = shape.pinned_width != 0 ? shape.pinned_width
                         : shape.may_vary        ? geometry::choose_width(0, threads, limits)
                                                 : limits.width;
  program.excesses = excesses_of(device.gpu, kernel.module, shape, *info.layout);
  if (device.runner->watches()) watch::name_variables(kernel.module);
  kernel.code = engine::compile(kernel.module, {.group_size = shape.group_size,
                                                .width = width,
                                                .observed = device.runner->watches(),
                                                .has_partial_uniforms = true});
  if (!device.runner->watches()) kernel.module = {};
}

void write_feedback(const void* chain, VkPipelineCreationFeedback given) {
  const auto* feedback = find_in<const VkPipelineCreationFeedbackCreateInfo>(
      chain, VK_STRUCTURE_TYPE_PIPELINE_CREATION_FEEDBACK_CREATE_INFO);
  if (feedback == nullptr) return;
  *feedback->pPipelineCreationFeedback = given;
  std::fill_n(feedback->pPipelineStageCreationFeedbacks,
              feedback->pipelineStageCreationFeedbackCount, given);
}

VkPipeline create_pipeline(Device& device, const VkComputePipelineCreateInfo& info) {
  write_feedback(info.pNext, {});
  if ((info.flags & VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT) != 0) {
    throw Failure{VK_PIPELINE_COMPILE_REQUIRED};
  }
  if (info.stage.module == nullptr || info.layout == nullptr) {
    fail("a pipeline needs a shader module and a layout");
  }
  const auto start = std::chrono::steady_clock::now();
  auto program = std::make_shared<Program>();
  program->kernel.hash = digest(spirv::bytes_of(info.stage.module->words));
  program->name = info.stage.module->name;
  try {
    build(device, info, *program);
  } catch (const Error& error) {
    device.runner->refuse(*program, error.what());
  } catch (const std::out_of_range&) {
    device.runner->refuse(*program, "invalid SPIR-V: an id or an operand is missing");
  }
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
  write_feedback(info.pNext, {VK_PIPELINE_CREATION_FEEDBACK_VALID_BIT,
                              static_cast<std::uint64_t>(time.count())});
  auto* pipeline = new VkPipeline_T();
  pipeline->program = std::move(program);
  return pipeline;
}

VkResult create_pipelines(VkDevice device, VkPipelineCache, uint32_t count,
                          const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks*,
                          VkPipeline* pipelines) {
  std::fill_n(pipelines, count, nullptr);
  VkResult result = VK_SUCCESS;
  for (uint32_t i = 0; i < count; ++i) {
    try {
      pipelines[i] = create_pipeline(*device, infos[i]);
    } catch (...) {
      const VkResult failure = handle_failure("vkCreateComputePipelines");
      if (result >= VK_SUCCESS) result = failure;
      if ((infos[i].flags & VK_PIPELINE_CREATE_EARLY_RETURN_ON_FAILURE_BIT) != 0) break;
    }
  }
  return result;
}

}  // namespace

ShaderModule::ShaderModule(Device*, const VkShaderModuleCreateInfo& info)
    : words(spirv::words_of({reinterpret_cast<const char*>(info.pCode), info.codeSize})) {}

Entries pipeline_entries() {
  static const Entry entries[] = {
      WAVEGRID_ENTRY(vkCreateShaderModule, create),
      WAVEGRID_ENTRY(vkDestroyShaderModule, destroy),
      WAVEGRID_ENTRY(vkCreateComputePipelines, create_pipelines),
      WAVEGRID_ENTRY(vkDestroyPipeline, destroy),
  };
  return entries;
}

}  // namespace wavegrid::driver
