// A profile's file format, read and written.
#include <array>
#include <bit>
#include <charconv>
#include <set>
#include <variant>

#include <wavegrid/profile.hpp>

#include "geometry/occupancy.hpp"
#include "geometry/profile.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/json.hpp"
#include "support/strings.hpp"

namespace wavegrid::geometry {
namespace {

using json::if_given, json::Json, json::refuse, json::string_of, json::truth_of, json::whole_number;
using Names = std::vector<std::string>;

constexpr std::uint32_t format_version = 1;
constexpr std::uint32_t newest_spirv_minor = 6;

struct Limit {
  const char* key;
  std::variant<std::uint32_t Limits::*, std::uint64_t Limits::*, Extent Limits::*> member;
  std::uint64_t least;
};

#define LIMIT(name) (Limit{#name, &Limits::name, 1})
// A CUDA device has no images.
#define IMAGE_LIMIT(name) (Limit{#name, &Limits::name, 0})

constexpr std::array all_limits{
    LIMIT(width),
    LIMIT(min_width),
    LIMIT(max_width),
    LIMIT(max_group_waves),
    LIMIT(max_group_threads),
    LIMIT(default_group_threads),
    LIMIT(max_group_size),
    LIMIT(max_group_count),
    LIMIT(max_shared_bytes),
    LIMIT(max_push_constant_bytes),
    LIMIT(max_uniform_bytes),
    LIMIT(max_buffers),
    LIMIT(max_uniform_blocks),
    IMAGE_LIMIT(max_images),
    IMAGE_LIMIT(max_image_2d),
    IMAGE_LIMIT(max_image_3d),
    LIMIT(buffer_alignment),
    LIMIT(max_buffer_bytes),
    LIMIT(max_allocation_bytes),
    LIMIT(memory_bytes),
    IMAGE_LIMIT(max_sampled_images),
    IMAGE_LIMIT(max_samplers),
    IMAGE_LIMIT(max_image_1d),
    IMAGE_LIMIT(max_image_layers),
    IMAGE_LIMIT(max_buffer_texels),
    LIMIT(texel_buffer_alignment),
};

struct Figure {
  const char* key;
  std::uint32_t ComputeUnit::* member;
};

#define FIGURE(name) (Figure{#name, &ComputeUnit::name})

constexpr std::array unit_figures{
    FIGURE(max_waves),      FIGURE(max_groups),       FIGURE(register_files),
    FIGURE(file_registers), FIGURE(register_granule), FIGURE(max_thread_registers),
    FIGURE(shared_bytes),   FIGURE(shared_granule),   FIGURE(reserved_shared_bytes),
};

Names limit_keys() {
  Names keys;
  for (const Limit& limit : all_limits) keys.emplace_back(limit.key);
  return keys;
}

void check_keys(const Json& object, const Names& keys) {
  if (!object.is_object()) refuse(object, "an object, {...}");
  for (const auto& [key, value] : object.items()) {
    if (std::ranges::count(keys, key) != 0) continue;
    const bool is_limit = std::ranges::count(limit_keys(), key) != 0;
    fail("there is no key {}. {}The keys are {}", quote(key),
         is_limit ? "Put it inside `limits`. " : suggest(key, keys), join(keys));
  }
}

void read_limit(const Json& value, std::uint64_t least, std::uint64_t& limit) {
  limit = whole_number(value, least, max_uint64);
}

void read_limit(const Json& value, std::uint64_t least, std::uint32_t& limit) {
  limit = static_cast<std::uint32_t>(whole_number(value, least, max_uint32));
}

void read_limit(const Json& value, std::uint64_t least, Extent& limit) {
  if (!value.is_array() || value.size() != 3) refuse(value, "three numbers, [x, y, z]");
  for (std::size_t axis = 0; axis < 3; ++axis) {
    with_context(text("along {}", "xyz"[axis]),
                 [&] { read_limit(value[axis], least, limit[axis]); });
  }
}

/// Makes what was inherited agree with what was given, so that a file can change one limit alone.
void adjust_inherited(const Json& given, Limits& limits) {
  if (given.contains("width") && !given.contains("min_width") && !given.contains("max_width")) {
    limits.min_width = limits.max_width = limits.width;
  }
  if (!given.contains("width") && limits.min_width <= limits.max_width) {
    limits.width = std::clamp(limits.width, limits.min_width, limits.max_width);
  }
  if (!given.contains("default_group_threads")) {
    limits.default_group_threads = std::min(limits.default_group_threads, limits.max_group_threads);
  }
  if (!given.contains("max_group_waves")) {
    const std::uint64_t needed = divide_up(limits.max_group_threads, limits.max_width);
    limits.max_group_waves = std::max(limits.max_group_waves, static_cast<std::uint32_t>(needed));
  }
}

void read_limits(const Json& given, Limits& limits) {
  check_keys(given, limit_keys());
  for (const Limit& limit : all_limits) {
    if_given(given, limit.key, [&](const Json& value) {
      std::visit([&](auto member) { read_limit(value, limit.least, limits.*member); },
                 limit.member);
    });
  }
  for (const char* key : {"width", "min_width", "max_width"}) {
    if_given(given, key, [](const Json& value) { checked_width(value); });
  }
  for (const char* key : {"buffer_alignment", "texel_buffer_alignment"}) {
    if_given(given, key, [](const Json& value) {
      const std::uint64_t bytes = value;
      if (bytes < 4 || bytes > 256 || !std::has_single_bit(bytes)) {
        refuse(value, "a power of two from 4 to 256");
      }
    });
  }
  adjust_inherited(given, limits);
  if (limits.width < limits.min_width || limits.width > limits.max_width) {
    fail("`min_width` is {}, `width` {} and `max_width` {}; each must be at most the next",
         limits.min_width, limits.width, limits.max_width);
  }
  if (limits.default_group_threads > limits.max_group_threads) {
    fail("`default_group_threads` is {}, and must be at most `max_group_threads`, which is {}",
         limits.default_group_threads, limits.max_group_threads);
  }
}

void read_compute_unit(const Json& given, ComputeUnit& unit) {
  Names keys;
  for (const Figure& figure : unit_figures) keys.emplace_back(figure.key);
  keys.emplace_back("is_estimate");
  check_keys(given, keys);
  const ComputeUnit inherited = unit;
  for (const Figure& figure : unit_figures) {
    if_given(given, figure.key,
             [&](const Json& value) { read_limit(value, 0, unit.*figure.member); });
  }
  // What confirmed the base's figures does not confirm others.
  if (unit != inherited) unit.is_estimate = true;
  if_given(given, "is_estimate", [&](const Json& value) { unit.is_estimate = truth_of(value); });
}

std::uint32_t vendor_id(const Json& value) {
  if (!value.is_string()) return static_cast<std::uint32_t>(whole_number(value, 0, max_uint32));
  const std::string digits = lower_case(string_of(value));
  if (digits.starts_with("0x")) {
    std::uint32_t id = 0;
    const char* last = digits.data() + digits.size();
    const auto [end, error] = std::from_chars(digits.data() + 2, last, id, 16);
    if (error == std::errc() && end == last) return id;
  }
  refuse(value, "a number, or text such as \"0x10de\"");
}

std::uint32_t spirv_minor(const Json& value) {
  const std::string version = value.is_string() ? string_of(value) : value.dump();
  // Every Vulkan 1.1 device takes 1.3, and kernels are never compiled for less.
  for (std::uint32_t minor = 3; minor <= newest_spirv_minor; ++minor) {
    if (version == text("1.{}", minor)) return minor;
  }
  refuse(value, text(R"(a version from "1.3" to "1.{}")", newest_spirv_minor));
}

Names names_of(const Json& value) {
  if (!value.is_array()) refuse(value, "a list of names, [...]");
  Names names;
  for (const Json& name : value) names.push_back(string_of(name));
  return names;
}

Names known_names_of(const Json& value) {
  Names names = names_of(value);
  for (const std::string& name : names) {
    if (std::ranges::binary_search(known_features(), name)) continue;
    fail("there is no feature {}. {}`wavegrid devices --json` lists each profile's", quote(name),
         suggest(name, known_features()));
  }
  return names;
}

Names read_features(const Json& file, Names inherited) {
  // A whole list comes from a device, maybe through a later release, so it may hold any name.
  if_given(file, "features", [&](const Json& value) { inherited = names_of(value); });
  std::set<std::string> features(inherited.begin(), inherited.end());
  Names added;
  if_given(file, "add_features", [&](const Json& value) { added = known_names_of(value); });
  features.insert(added.begin(), added.end());
  if_given(file, "remove_features", [&](const Json& value) {
    for (const std::string& name : known_names_of(value)) {
      if (std::ranges::count(added, name) != 0) fail("{} is added too; keep one", quote(name));
      features.erase(name);
    }
  });
  return {features.begin(), features.end()};
}

DeviceInfo base_of(const Json& file, std::string_view default_base) {
  DeviceInfo base{.kind = DeviceInfo::Kind::other_gpu};
  if_given(file, "base", [&](const Json& value) { base = built_in_profile(string_of(value)); });
  if (!file.contains("base") && !default_base.empty()) base = built_in_profile(default_base);
  base.id.clear();
  base.name.clear();
  return base;
}

std::string json_text(const std::string& value) {
  return Json(value).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_text(std::uint64_t value) {
  return std::to_string(value);
}

std::string json_text(Extent value) {
  return text("[{}, {}, {}]", value.x, value.y, value.z);
}

}  // namespace

DeviceInfo parse_profile(std::string bytes, std::string_view default_base) {
  const Json file = json::parse_versioned(std::move(bytes), "profile", format_version);
  check_keys(file, {"version", "base", "name", "vendor_id", "spirv", "groups_keep_running",
                    "limits", "compute_unit", "features", "add_features", "remove_features"});
  DeviceInfo profile = base_of(file, default_base);
  if_given(file, "name", [&](const Json& value) { profile.name = string_of(value); });
  if_given(file, "vendor_id", [&](const Json& value) { profile.vendor_id = vendor_id(value); });
  if_given(file, "spirv", [&](const Json& value) { profile.spirv_minor = spirv_minor(value); });
  if_given(file, "groups_keep_running",
           [&](const Json& value) { profile.groups_keep_running = truth_of(value); });
  const std::uint32_t base_width = profile.limits.width;
  if_given(file, "limits", [&](const Json& value) { read_limits(value, profile.limits); });
  profile.compute_unit = at_width(profile.compute_unit, base_width, profile.limits.width);
  if_given(file, "compute_unit",
           [&](const Json& value) { read_compute_unit(value, profile.compute_unit); });
  profile.features = read_features(file, std::move(profile.features));
  return profile;
}

}  // namespace wavegrid::geometry

std::string wavegrid::to_profile_json(const DeviceInfo& device) {
  using geometry::json_text;
  std::vector<std::string> limits;
  for (const geometry::Limit& limit : geometry::all_limits) {
    const auto value = [&](auto member) { return json_text(device.limits.*member); };
    limits.push_back(text("\n    \"{}\": {}", limit.key, std::visit(value, limit.member)));
  }
  std::string unit;
  for (const geometry::Figure& figure : geometry::unit_figures)
    unit += text("\n    \"{}\": {},", figure.key, device.compute_unit.*figure.member);
  std::vector<std::string> features;
  for (const std::string& name : device.features) features.push_back("\n    " + json_text(name));
  return text(R"({{
  "version": {},
  "name": {},
  "vendor_id": "{:#x}",
  "spirv": "1.{}",
  "groups_keep_running": {},
  "limits": {{{}
  }},
  "compute_unit": {{{}
    "is_estimate": {}
  }},
  "features": [{}
  ]
}}
)",
              geometry::format_version, json_text(device.name), device.vendor_id,
              device.spirv_minor, device.groups_keep_running, join(limits, ","), unit,
              device.compute_unit.is_estimate, join(features, ","));
}
