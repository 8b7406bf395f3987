#include "geometry/profile.hpp"

#include <bit>

#include <wavegrid/profile.hpp>

#include "geometry/occupancy.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::geometry {
namespace {

constexpr std::uint64_t max_file_bytes = 1 << 20;

std::string id_of(const EmbeddedFile& file) {
  return std::string(file.name.substr(0, file.name.rfind('.')));
}

}  // namespace

std::uint32_t checked_width(std::uint64_t lanes) {
  if (!std::has_single_bit(lanes) || lanes < narrowest_width || lanes > widest_width) {
    fail("a wave cannot be {} lanes wide; use a power of two from {} to {}", lanes, narrowest_width,
         widest_width);
  }
  return static_cast<std::uint32_t>(lanes);
}

void keep_width(DeviceInfo& profile, std::uint32_t width) {
  Limits& limits = profile.limits;
  profile.compute_unit = at_width(profile.compute_unit, limits.width, width);
  limits.width = limits.min_width = limits.max_width = width;
  // The GPU would have run a larger group in wider waves.
  const std::uint64_t lanes_a_group = std::uint64_t{width} * limits.max_group_waves;
  if (lanes_a_group < limits.max_group_threads) {
    limits.max_group_threads = static_cast<std::uint32_t>(lanes_a_group);
  }
}

std::span<const DeviceInfo> built_in_profiles() {
  static const std::vector<DeviceInfo> all = [] {
    std::vector<DeviceInfo> parsed;
    for (const EmbeddedFile& file : profile_files()) {
      parsed.push_back(built_in_profile(id_of(file)));
    }
    return parsed;
  }();
  return all;
}

DeviceInfo built_in_profile(std::string_view id) {
  if (id == "nvidia") id = "nvidia-hopper";
  std::vector<std::string> ids{"nvidia"};
  for (const EmbeddedFile& file : profile_files()) {
    ids.push_back(id_of(file));
    if (ids.back() != id) continue;
    DeviceInfo profile =
        parse_profile(std::string(file.contents), id == least_profile ? "" : least_profile);
    profile.id = id;
    return profile;
  }
  std::ranges::sort(ids);
  fail("there is no profile {}. {}The built-in ones are {}", quote(id), suggest(id, ids),
       join(ids));
}

DeviceInfo read_profile(const std::filesystem::path& path) {
  std::string bytes = read_file(path, max_file_bytes);
  DeviceInfo profile = with_context(path.string(), [&] { return parse_profile(std::move(bytes)); });
  profile.id = path.string();
  if (profile.name.empty()) profile.name = profile.id;
  return profile;
}

}  // namespace wavegrid::geometry

std::vector<wavegrid::DeviceInfo> wavegrid::profiles() {
  const std::span<const DeviceInfo> all = geometry::built_in_profiles();
  return {all.begin(), all.end()};
}
