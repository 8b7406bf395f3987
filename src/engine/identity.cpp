#include "engine/identity.hpp"

#include <unistd.h>

#include "engine/code/lanes.hpp"
#include "geometry/profile.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::engine {
namespace {

constexpr std::uint32_t max_shared_bytes = 1 << 20;
constexpr std::uint64_t max_allocation_bytes = (std::uint64_t{4} << 30) - (64 << 10);

std::uint64_t host_memory() {
  const long pages = sysconf(_SC_PHYS_PAGES);
  const long page_bytes = sysconf(_SC_PAGESIZE);
  if (pages <= 0 || page_bytes <= 0) return max_allocation_bytes;
  return static_cast<std::uint64_t>(pages) * static_cast<std::uint64_t>(page_bytes);
}

bool engine_lacks(const std::string& feature) {
  return !std::ranges::binary_search(geometry::known_features(), feature) ||
         feature == "cooperativeMatrix" || feature == "shaderImageInt64Atomics" ||
         feature.starts_with("shaderDenormFlushToZero") ||
         feature.starts_with("shaderRoundingModeRTZ");
}

/// The engine as no GPU in particular, before it is cut down like any other profile.
DeviceInfo own_profile() {
  constexpr std::uint32_t descriptors = 1024;
  const std::span<const std::string> features = geometry::known_features();
  return {.spirv_minor = 6,
          .limits = {.width = 32,
                     .min_width = geometry::narrowest_width,
                     .max_width = geometry::widest_width,
                     .max_group_waves = max_lanes / geometry::narrowest_width,
                     .max_group_threads = max_lanes,
                     .default_group_threads = 256,
                     .max_group_size = {max_lanes, max_lanes, max_lanes},
                     .max_group_count = {max_uint32, max_uint32, max_uint32},
                     .max_shared_bytes = 64 << 10,
                     .max_push_constant_bytes = 256,
                     .max_uniform_bytes = 64 << 10,
                     .max_buffers = descriptors,
                     .max_uniform_blocks = descriptors,
                     .max_images = descriptors,
                     .max_image_2d = 32768,
                     .max_image_3d = 2048,
                     .buffer_alignment = 4,
                     .max_buffer_bytes = max_allocation_bytes,
                     .max_allocation_bytes = max_allocation_bytes,
                     .max_sampled_images = descriptors,
                     .max_samplers = descriptors,
                     .max_image_1d = 32768,
                     .max_image_layers = 2048,
                     .max_buffer_texels = 1 << 27,
                     .texel_buffer_alignment = 4},
          .features = {features.begin(), features.end()},
          .groups_keep_running = true};
}

template <class T>
void cut(T& limit, T most) {
  limit = std::min(limit, most);
}

void cut_to_engine(DeviceInfo& info) {
  Limits& limits = info.limits;
  cut(limits.max_group_threads, max_lanes);
  cut(limits.default_group_threads, limits.max_group_threads);
  for (std::size_t axis = 0; axis < 3; ++axis) cut(limits.max_group_size[axis], max_lanes);
  cut(limits.max_shared_bytes, max_shared_bytes);
  limits.memory_bytes = host_memory();
  cut(limits.max_buffer_bytes, max_allocation_bytes);
  cut(limits.max_allocation_bytes, std::min(max_allocation_bytes, limits.memory_bytes));
  std::erase_if(info.features, engine_lacks);
}

void keep_one_width(DeviceInfo& info, std::string_view digits) {
  const auto lanes = parse_unsigned(digits);
  if (!lanes) fail("{} is not a width; give a number of lanes, as in `@32`", quote(digits));
  const std::uint32_t width = geometry::checked_width(*lanes);
  const Limits& limits = info.limits;
  if (limits.min_width == limits.max_width) {
    if (width == limits.width) return;
    fail("{} runs only {} lanes; for {} with no GPU's limits, use `cpu:{}`", info.name,
         limits.width, width, width);
  }
  if (width < limits.min_width || width > limits.max_width) {
    fail("{} runs {} to {} lanes; for {} with no GPU's limits, use `cpu:{}`", info.name,
         limits.min_width, limits.max_width, width, width);
  }
  geometry::keep_width(info, width);
}

bool names_a_file(std::string_view choice) {
  return lower_case(choice).ends_with(".json");
}

/// `choice` is what follows "cpu:". The result's name is what the engine runs as.
DeviceInfo chosen_profile(std::string_view choice) {
  if (!choice.empty() && choice.find_first_not_of("0123456789") == std::string_view::npos) {
    DeviceInfo info = own_profile();
    keep_one_width(info, choice);
    info.name = text("at {} lanes", info.limits.width);
    return info;
  }
  // A file's path may hold an @ of its own.
  const std::size_t at = names_a_file(choice) ? std::string_view::npos : choice.rfind('@');
  const std::string_view source = choice.substr(0, at);
  const auto built_in = [&] {
    try {
      return geometry::built_in_profile(source);
    } catch (const Error& error) {
      fail("{}. `cpu:` also takes a width, or a file whose name ends in .json", error.what());
    }
  };
  DeviceInfo info = names_a_file(source) ? geometry::read_profile(source) : built_in();
  if (at != std::string_view::npos) {
    keep_one_width(info, choice.substr(at + 1));
    info.name += text(" at {} lanes", info.limits.width);
  }
  info.name = "as " + info.name;
  return info;
}

}  // namespace

DeviceInfo describe(std::string_view name) {
  if (name != "cpu" && !name.starts_with("cpu:")) {
    fail("there is no device {}. Use `cpu`, `cpu:WIDTH`, `cpu:PROFILE[@WIDTH]` or `cpu:FILE.json`",
         quote(name));
  }
  DeviceInfo info = name == "cpu" ? own_profile() : chosen_profile(name.substr(4));
  cut_to_engine(info);
  info.id = name;
  info.name = trim("wavegrid CPU engine " + info.name);
  info.driver = "wavegrid " WAVEGRID_VERSION;
  info.api = text("SPIR-V 1.{}", info.spirv_minor);
  info.kind = DeviceInfo::Kind::engine;
  return info;
}

std::vector<DeviceInfo> list() {
  return {describe("cpu")};
}

}  // namespace wavegrid::engine
