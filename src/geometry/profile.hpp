// GPUs as data. A profile is a DeviceInfo; docs/profiles.md describes its file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <wavegrid/device_info.hpp>

#include "support/embedded.hpp"

namespace wavegrid::geometry {

inline constexpr std::uint32_t narrowest_width = 4;
inline constexpr std::uint32_t widest_width = 128;
inline constexpr std::string_view least_profile = "vulkan-minimum";

/// Throws unless `lanes` is a power of two between those two.
std::uint32_t checked_width(std::uint64_t lanes);

/// Makes `width`, which must be in its range, the only one that the profile runs.
void keep_width(DeviceInfo& profile, std::uint32_t width);

/// The files of profiles/.
std::span<const EmbeddedFile> profile_files();

/// In the order of their ids.
std::span<const DeviceInfo> built_in_profiles();

/// By its id or its alias. Throws if there is none.
DeviceInfo built_in_profile(std::string_view id);

/// From a file's bytes. The result has no id. Only a file that gives everything can do with an
/// empty `default_base`.
DeviceInfo parse_profile(std::string bytes, std::string_view default_base = least_profile);

/// Its id is the path, and so is its name unless the file gives one. Errors name the file.
DeviceInfo read_profile(const std::filesystem::path& path);

/// The features that wavegrid can make use of on some device, sorted. The engine claims each one
/// that engine/identity.cpp does not rule out.
std::span<const std::string> known_features();

}  // namespace wavegrid::geometry
