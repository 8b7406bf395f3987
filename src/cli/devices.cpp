#include <algorithm>
#include <array>

#include <wavegrid/check_program.hpp>
#include <wavegrid/device.hpp>
#include <wavegrid/profile.hpp>

#include "cli/commands.hpp"
#include "cli/json.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

const char* kind_name(const DeviceInfo& device) {
  constexpr std::array names{"discrete GPU", "integrated GPU", "GPU", "software", "engine"};
  return names.at(static_cast<std::size_t>(device.kind));
}

Json to_json(const ComputeUnit& unit) {
  if (unit.max_waves == 0) return nullptr;
  return {{"max_waves", unit.max_waves},
          {"max_groups", unit.max_groups},
          {"register_files", unit.register_files},
          {"file_registers", unit.file_registers},
          {"register_granule", unit.register_granule},
          {"max_thread_registers", unit.max_thread_registers},
          {"shared_bytes", unit.shared_bytes},
          {"shared_granule", unit.shared_granule},
          {"reserved_shared_bytes", unit.reserved_shared_bytes},
          {"is_estimate", unit.is_estimate}};
}

Json to_json(const DeviceInfo& device) {
  const Limits& limits = device.limits;
  return {{"id", device.id},
          {"name", device.name},
          {"kind", kind_name(device)},
          {"driver", device.driver},
          {"api", device.api},
          {"vendor_id", device.vendor_id},
          {"spirv", text("1.{}", device.spirv_minor)},
          {"width", limits.width},
          {"min_width", limits.min_width},
          {"max_width", limits.max_width},
          {"groups_keep_running", device.groups_keep_running},
          {"limits",
           {{"max_group_threads", limits.max_group_threads},
            {"max_group_waves", limits.max_group_waves},
            {"max_group_size", cli::to_json(limits.max_group_size)},
            {"max_group_count", cli::to_json(limits.max_group_count)},
            {"max_shared_bytes", limits.max_shared_bytes},
            {"max_push_constant_bytes", limits.max_push_constant_bytes},
            {"max_uniform_bytes", limits.max_uniform_bytes},
            {"max_buffers", limits.max_buffers},
            {"max_uniform_blocks", limits.max_uniform_blocks},
            {"max_images", limits.max_images},
            {"max_image_2d", limits.max_image_2d},
            {"max_image_3d", limits.max_image_3d},
            {"buffer_alignment", limits.buffer_alignment},
            {"max_buffer_bytes", limits.max_buffer_bytes},
            {"max_allocation_bytes", limits.max_allocation_bytes},
            {"memory_bytes", limits.memory_bytes},
            {"max_sampled_images", limits.max_sampled_images},
            {"max_samplers", limits.max_samplers},
            {"max_image_1d", limits.max_image_1d},
            {"max_image_layers", limits.max_image_layers},
            {"max_buffer_texels", limits.max_buffer_texels},
            {"texel_buffer_alignment", limits.texel_buffer_alignment}}},
          {"compute_unit", to_json(device.compute_unit)},
          {"features", device.features}};
}

std::string to_text(const DeviceInfo& device) {
  const Limits& limits = device.limits;
  const std::string range = limits.min_width == limits.max_width
                                ? ""
                                : text(" ({} to {} if pinned)", limits.min_width, limits.max_width);
  return text("{}  {}\n  {}, {}, {}\n", device.id, device.name, kind_name(device), device.api,
              device.driver) +
         text("  waves   {} lanes{}; match is {}\n", limits.width, range,
              device.has("subgroupPartitioned") ? "native" : "made of ballots") +
         text("  groups  up to {} threads, {} along the axes; {} of shared memory\n",
              limits.max_group_threads, to_string(limits.max_group_size),
              bytes_text(limits.max_shared_bytes)) +
         text("  grids   split past {} groups\n", to_string(limits.max_group_count)) +
         text("  memory  {} MiB, up to {} MiB an argument\n", limits.memory_bytes >> 20,
              limits.max_buffer_bytes >> 20);
}

std::string profiles_text() {
  std::string table =
      "\nProfiles, which the CPU engine runs as with --device cpu:PROFILE[@WIDTH]\n";
  for (const DeviceInfo& profile : profiles()) {
    const Limits& limits = profile.limits;
    const std::string range = limits.min_width == limits.max_width
                                  ? ""
                                  : text("({} to {})", limits.min_width, limits.max_width);
    table +=
        text("  {:<15}{:>3} lanes {:<11}{:>5} threads a group, {} shared\n", profile.id,
             limits.width, range, limits.max_group_threads, bytes_text(limits.max_shared_bytes));
  }
  return table;
}

Json profiles_json() {
  Json all = Json::array();
  for (const DeviceInfo& profile : profiles()) {
    all.push_back(to_json(profile));
    for (const char* key : {"kind", "driver", "api"}) all.back().erase(key);
  }
  return all;
}

DeviceInfo save_profile(const DevicesFlags& flags) {
  if (!lower_case(flags.save_profile).ends_with(".json")) {
    fail("--save-profile {}: the name must end in .json, which is how `cpu:FILE.json` knows a file",
         flags.save_profile);
  }
  PendingFile file(flags.save_profile);
  DeviceInfo device = Device::open(flags.device).info();
  file.write(to_profile_json(device));
  file.commit();
  return device;
}

}  // namespace

void devices(const DevicesFlags& flags, bool json) {
  if (flags.driver) return write_result(driver_manifest().string() + "\n");
  const bool saves = !flags.save_profile.empty();
  const bool lists_all = flags.device.empty() && !saves;
  const DeviceList list =
      lists_all ? Device::list()
                : DeviceList{{saves ? save_profile(flags) : Device::open(flags.device).info()}};
  if (json) {
    Json all = Json::array();
    for (const DeviceInfo& device : list.devices) all.push_back(to_json(device));
    write_json({{"version", 1},
                {"devices", all},
                {"problems", list.problems},
                {"profiles", profiles_json()}});
    return;
  }
  for (const DeviceInfo& device : list.devices) write_result(to_text(device));
  if (lists_all) write_result(profiles_text());
  for (const std::string& problem : list.problems) write_message("note", problem);
}

}  // namespace wavegrid::cli
