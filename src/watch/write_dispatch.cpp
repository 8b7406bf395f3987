#include <algorithm>

#include "engine/schedule_name.hpp"
#include "support/json.hpp"
#include "watch/saved_dispatch.hpp"
#include "watch/saved_images.hpp"

namespace wavegrid::watch {
namespace {

using json::Json;
using std::size_t;

bool follows_addresses(const engine::Code& code) {
  return std::ranges::count(code.probes.all, engine::Space::address, &engine::Probe::space) != 0;
}

/// For each region, an object with its stretch, its offset there and its size, unless it is empty.
std::vector<Json> places_of(const Reach& reach) {
  std::vector<Json> places(reach.regions.size(), Json::object());
  for (size_t number = 0; number < reach.stretches.size(); ++number) {
    const checker::Stretch& stretch = reach.stretches[number];
    for (const size_t at : stretch.regions) {
      const engine::Region region = reach.regions[at];
      places[at] = {
          {"memory", number}, {"offset", stretch.offset_of(region)}, {"size", region.size}};
    }
  }
  return places;
}

Json bindings_of(const Kernel& kernel, const engine::Launch& launch, std::vector<Json>& places) {
  const engine::Code& code = kernel.code;
  for (size_t at = 0; at < launch.descriptors.size(); ++at)
    write_image_state(launch.descriptors[at], places[at]);
  Json bindings = Json::array();
  for (size_t at = 0; at < code.slots.size(); ++at) {
    Json& binding = bindings.emplace_back(places[at]);
    binding["set"] = code.slots[at].set;
    binding["binding"] = code.slots[at].binding;
    binding["push_constants"] = code.slots[at].is_push_constants;
    if (!code.slots[at].is_push_constants &&
        kernel.inline_blocks.contains({code.slots[at].set, code.slots[at].binding}))
      binding["inline"] = true;
    const engine::Descriptor& array = launch.descriptors[at];
    for (size_t element = 0; element < array.element_count; ++element)
      binding["elements"].push_back(places[array.first_element + element]);
  }
  return bindings;
}

Json addresses_of(std::span<Json> places) {
  Json addresses = Json::array();
  for (size_t number = 0; number < places.size(); ++number) {
    if (places[number].empty()) continue;
    if (number > max_buffer_number)
      fail("the program has made over {} buffers with addresses", max_buffer_number);
    addresses.emplace_back(std::move(places[number]))["number"] = number;
  }
  return addresses;
}

}  // namespace

Reach::Reach(const engine::Code& code, const engine::Launch& launch) {
  for (const engine::Descriptor& descriptor : launch.descriptors)
    regions.push_back(descriptor.memory);
  if (follows_addresses(code))
    regions.insert(regions.end(), launch.allocations.begin(), launch.allocations.end());
  stretches = checker::stretches_of(regions);
}

std::string write_dispatch(const Kernel& kernel, const Occasion& occasion,
                           const engine::Launch& launch, std::string_view memory) {
  const Reach reach(kernel.code, launch);
  std::vector<Json> places = places_of(reach);
  std::vector<std::uint64_t> sizes;
  for (const checker::Stretch& stretch : reach.stretches) sizes.push_back(stretch.size);
  const std::vector<std::uint32_t> words = spirv::serialize(kernel.module);
  std::string contents(spirv::bytes_of(words));
  contents += memory;

  Json header;
  header["version"] = dispatch_version;
  header["kernel"] = occasion.names.kernel;
  header["label"] = occasion.names.label;
  header["dispatch"] = occasion.number;
  header["profile"] = occasion.profile;
  header["hash"] = kernel.hash;
  header["constants"] = kernel.constants;
  header["robust_storage"] = kernel.has_robust_storage;
  header["robust_uniforms"] = kernel.has_robust_uniforms;
  header["robust_images"] = kernel.has_robust_images;
  header["width"] = kernel.code.width;
  header["group_size"] = json_of(launch.tiling.group_size);
  header["groups"] = json_of(launch.tiling.group_count);
  header["base_group"] = json_of(launch.base_group);
  header["schedule"] = name_of(launch.options.schedule);
  header["groups_keep_running"] = launch.groups_keep_running;
  header["bindings"] = bindings_of(kernel, launch, places);
  header["addresses"] = addresses_of(std::span(places).subspan(launch.descriptors.size()));
  header["spirv_bytes"] = 4 * words.size();
  header["memory_bytes"] = sizes;
  const std::string line = header.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n";
  if (line.size() > max_header_bytes)
    fail("the list of its descriptors and buffers is over {}", bytes_text(max_header_bytes));
  contents.insert(0, line);
  if (contents.size() > max_dispatch_bytes)
    fail("its file would be over the limit of {}", bytes_text(max_dispatch_bytes));
  return contents;
}

}  // namespace wavegrid::watch
