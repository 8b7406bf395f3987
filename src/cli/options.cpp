#include "cli/options.hpp"

#include <algorithm>

#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

/// The names are in the order of the enum.
template <class Enum>
Enum parse_choice(const char* flag, const std::string& word,
                  const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end()) {
    fail("{} takes one of {}, and {} was given", flag, join(names), quote(word));
  }
  return static_cast<Enum>(found - names.begin());
}

}  // namespace

std::uint64_t parse_count(const char* flag, const std::string& word, std::uint64_t most) {
  const auto count = parse_unsigned(word);
  if (!count || *count > most) {
    fail("{} takes a whole number up to {}, and {} was given", flag, most, quote(word));
  }
  return *count;
}

std::vector<std::string> items_of(const char* flag, const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const std::string_view item : split(list, ',')) {
      if (trim(item).empty())
        fail("{} takes a list with no empty item, and {} was given", flag, quote(list));
      if (std::ranges::count(items, trim(item)) == 0) items.emplace_back(trim(item));
    }
  }
  return items;
}

Extent parse_extent(const char* flag, std::string_view sizes) {
  const std::vector<std::string_view> parts = split(sizes, ',');
  Extent extent;
  for (std::size_t axis = 0; axis < parts.size(); ++axis) {
    const auto size = parse_unsigned(trim(parts[axis]));
    if (axis >= 3 || !size || *size > max_uint32) {
      fail("{} takes X[,Y[,Z]], whole numbers from 0 to {}, and {} was given", flag, max_uint32,
           quote(sizes));
    }
    extent[axis] = static_cast<std::uint32_t>(*size);
  }
  return extent;
}

std::uint32_t parse_width(std::string_view lanes) {
  const std::uint64_t width = parse_unsigned(lanes).value_or(0);
  if (width == 0 || width > 128)
    fail("--width takes a number of lanes up to 128, and {} was given", quote(lanes));
  return static_cast<std::uint32_t>(width);
}

std::pair<std::string, std::string> parse_pair(std::string_view pair, const char* form) {
  const std::size_t at = pair.find('=');
  if (at == 0 || at == std::string_view::npos || at + 1 == pair.size())
    fail("{} is not of the form {}", quote(pair), form);
  return {std::string(pair.substr(0, at)), std::string(pair.substr(at + 1))};
}

KernelOptions kernel_options(const KernelFlags& flags) {
  KernelOptions options{.entry = flags.entry, .tuned = flags.tuned};
  options.include_paths.assign(flags.include_paths.begin(), flags.include_paths.end());
  for (const std::string& define : flags.defines) {
    const std::size_t at = define.find('=');
    options.defines.push_back(
        {define.substr(0, at), at == std::string::npos ? "1" : define.substr(at + 1)});
  }
  for (const std::string& constant : flags.constants) {
    const auto [name, value] = parse_pair(constant, "--spec NAME_OR_ID=VALUE");
    const auto number = Number::parse(value);
    if (!number && value != "width") {
      fail("--spec {}: {} is not a number, true, false or the word width", name, quote(value));
    }
    options.constants.push_back(number ? ConstantValue(name, *number)
                                       : ConstantValue(name, WaveWidth{}));
  }
  if (!flags.group_size.empty())
    options.group_size = parse_extent("--group-size", flags.group_size);
  if (!flags.max_group_threads.empty()) {
    options.max_group_threads = static_cast<std::uint32_t>(
        parse_count("--max-group-threads", flags.max_group_threads, max_uint32));
    if (options.max_group_threads == 0)
      fail("--max-group-threads takes 1 or more, and 0 was given");
  }
  if (!flags.width.empty()) options.width = parse_width(flags.width);
  return options;
}

Grid grid_of(const LaunchFlags& flags) {
  if (flags.groups.empty() == flags.threads.empty()) {
    fail(
        "give exactly one of --groups X[,Y[,Z]], which launches whole groups, and --threads "
        "X[,Y[,Z]], which launches exactly those threads");
  }
  if (flags.groups.empty()) return Threads(parse_extent("--threads", flags.threads));
  Groups groups(parse_extent("--groups", flags.groups));
  groups.rank = static_cast<std::uint32_t>(split(flags.groups, ',').size());
  return groups;
}

EngineOptions engine_options(const EngineFlags& flags) {
  EngineOptions options;
  if (!flags.layout.empty()) {
    options.layout =
        parse_choice<LaneLayout>("--layout", flags.layout, {"in-order", "patches", "shuffled"});
  }
  if (!flags.schedule.empty()) {
    options.schedule =
        parse_choice<Schedule>("--schedule", flags.schedule, {"forward", "reverse", "hostile"});
  }
  if (!flags.seed.empty()) options.seed = parse_count("--seed", flags.seed, max_uint64);
  if (!flags.max_steps.empty()) {
    options.max_steps = parse_count("--max-steps", flags.max_steps, max_uint64);
  }
  if (!flags.host_threads.empty()) {
    options.threads =
        static_cast<std::uint32_t>(parse_count("--host-threads", flags.host_threads, max_uint32));
  }
  return options;
}

void check_engine_flags(const EngineFlags& flags, const DeviceInfo& device) {
  const std::string given =
      flags.layout + flags.schedule + flags.seed + flags.max_steps + flags.host_threads;
  if (given.empty() || device.kind == DeviceInfo::Kind::engine) return;
  fail(
      "--layout, --schedule, --seed, --max-steps and --host-threads are for the CPU engine, and "
      "the device is {}; add --device cpu",
      device.name);
}

}  // namespace wavegrid::cli
