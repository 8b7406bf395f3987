#include "analysis/targets.hpp"

#include <algorithm>
#include <cmath>

#include "engine/identity.hpp"
#include "geometry/profile.hpp"
#include "report/wording.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

using std::uint32_t;

void check_options(const CheckOptions& options) {
  for (const uint32_t width : options.widths) geometry::checked_width(width);
  if (!options.tolerance) return;
  for (const double bound : {options.tolerance->relative, options.tolerance->absolute}) {
    if (!std::isfinite(bound) || bound < 0)
      fail("a tolerance must be 0 or more, and {} was given", bound);
  }
}

void add_widths(std::vector<Target>& targets, const Target& whole,
                const std::vector<uint32_t>& wanted) {
  const Limits& limits = whole.device.limits;
  std::vector<uint32_t> widths;
  for (uint32_t width = limits.min_width; width <= limits.max_width; width *= 2) {
    if (wanted.empty() || std::ranges::count(wanted, width) != 0) widths.push_back(width);
  }
  if (widths.empty()) {
    fail("{} cannot be checked at {}: it runs {} lanes", whole.profile, report::widths_text(wanted),
         limits.min_width == limits.max_width
             ? text("{}", limits.width)
             : text("{} to {}", limits.min_width, limits.max_width));
  }
  std::ranges::stable_partition(widths, [&](uint32_t width) { return width == limits.width; });
  for (const uint32_t width : widths) targets.emplace_back(whole).device.limits.width = width;
}

}  // namespace

DeviceInfo device_as(const std::string& profile) {
  // `describe` would take a number for a width, and its errors speak of `cpu:`.
  const std::string id = profile.substr(0, profile.rfind('@'));
  if (!lower_case(id).ends_with(".json") && !lower_case(profile).ends_with(".json"))
    geometry::built_in_profile(id);
  DeviceInfo device = engine::describe("cpu:" + profile);
  device.name = profile;
  return device;
}

DeviceInfo unlimited_device(uint32_t width) {
  DeviceInfo device = engine::describe("cpu");
  device.limits.width = width;
  device.groups_keep_running = false;
  return device;
}

std::vector<Target> targets_for(const CheckOptions& options) {
  check_options(options);
  std::vector<Target> targets;
  if (options.profiles.empty()) add_widths(targets, {unlimited_device(32), ""}, options.widths);
  for (const std::string& profile : options.profiles) {
    if (std::ranges::count(targets, profile, &Target::profile) != 0) continue;
    add_widths(targets, {device_as(profile), profile}, options.widths);
  }
  return targets;
}

}  // namespace wavegrid::analysis
