#include "spirv/validate.hpp"

#include <optional>
#include <string>

#include <spirv-tools/libspirv.hpp>

#include "spirv/safeguards.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::spirv {
namespace {

std::optional<std::string> first_fault(std::span<const std::uint32_t> words, bool scalar_layout) {
  spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_3);
  std::string fault;
  tools.SetMessageConsumer(
      [&](spv_message_level_t level, const char*, const spv_position_t&, const char* message) {
        if (level <= SPV_MSG_ERROR && fault.empty()) fault = trim(message);
      });
  spvtools::ValidatorOptions options;
  options.SetUniformBufferStandardLayout(scalar_layout);
  options.SetScalarBlockLayout(scalar_layout);
  options.SetWorkgroupScalarBlockLayout(true);
  options.SetAllowLocalSizeId(true);
  if (tools.Validate(words.data(), words.size(), options)) return std::nullopt;
  return fault;
}

}  // namespace

void validate(std::span<const std::uint32_t> words) {
  const Module module = parse(words);
  check_nesting(module);
  if (const auto fault = first_fault(words, true)) {
    fail("invalid SPIR-V for Vulkan: {}", *fault);
  }
  check_overlooked_rules(module);
}

bool is_valid(std::span<const std::uint32_t> words) {
  return !first_fault(words, true);
}

bool needs_scalar_layout(std::span<const std::uint32_t> words) {
  return first_fault(words, false).has_value();
}

}  // namespace wavegrid::spirv
