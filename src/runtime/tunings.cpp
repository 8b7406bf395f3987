#include "runtime/tunings.hpp"

#include "geometry/tiling.hpp"
#include "support/arithmetic.hpp"
#include "support/disk_cache.hpp"
#include "support/environment.hpp"
#include "support/files.hpp"
#include "support/json.hpp"

namespace wavegrid::detail {
namespace {

namespace fs = std::filesystem;
using json::Json;

constexpr std::uint32_t file_version = 1;
constexpr std::uint64_t max_file_bytes = 1 << 20;

/// Unlike the cache, it is never pruned. Empty if there is no home.
fs::path folder() {
  if (const auto chosen = environment("WAVEGRID_TUNING_DIR")) return *chosen;
  if (const auto base = environment("XDG_DATA_HOME")) return *base + "/wavegrid/tuning";
  const auto home = environment("HOME");
  return home ? *home + "/.local/share/wavegrid/tuning" : "";
}

/// Two GPUs of one kind share their winners, whatever their numbers. The engine's id has its width.
std::string device_of(const DeviceInfo& device) {
  return device.kind == DeviceInfo::Kind::engine ? device.id : device.name;
}

fs::path file_for(const TuningKey& key) {
  return folder() / (digest(text("{}\n{}\n{}\n{}\n{}", device_of(key.device), key.device.api,
                                 key.device.driver, key.kernel, size_class_text(key.grid))) +
                     ".json");
}

Winner read_winner(const Json& file) {
  const auto count = [](const Json& value) {
    return static_cast<std::uint32_t>(json::whole_number(value, 1, max_uint32));
  };
  const Json& size = file.at("group_size");
  Winner winner{
      {count(size.at(0)), count(size.at(1)), count(size.at(2))}, count(file.at("width")), {}};
  for (const auto& [name, value] : file.at("constants").items()) {
    const auto number = Number::parse(json::string_of(value));
    if (!number) json::refuse(value, "a number");
    winner.constants.emplace_back(name, *number);
  }
  return winner;
}

}  // namespace

std::string size_class_text(const Grid& grid) {
  std::vector<std::string> axes;
  for (const std::uint64_t most : geometry::size_class(grid)) {
    if (most != 0) axes.push_back(text("{}", most));
  }
  return text("{} up to {}", grid.unit == Grid::Unit::threads ? "threads" : "groups",
              join(axes, "x"));
}

std::optional<Winner> recall(const TuningKey& key) try {
  auto bytes = folder().empty() ? std::nullopt : try_read_file(file_for(key), max_file_bytes);
  if (!bytes) return std::nullopt;
  return read_winner(json::parse_versioned(std::move(*bytes), "tuning", file_version));
} catch (const Error&) {
  return std::nullopt;
} catch (const Json::exception&) {
  return std::nullopt;
}

fs::path remember(const TuningKey& key, const Winner& winner, const std::string& name) {
  if (folder().empty()) fail("there is no folder for it; set WAVEGRID_TUNING_DIR");
  const Extent& size = winner.group_size;
  nlohmann::ordered_json entry{{"version", file_version},
                               {"kernel", name},
                               {"device", device_of(key.device)},
                               {"api", key.device.api},
                               {"driver", key.device.driver},
                               {"size_class", size_class_text(key.grid)},
                               {"group_size", {size.x, size.y, size.z}},
                               {"width", winner.width},
                               {"constants", Json::object()}};
  for (const ConstantValue& constant : winner.constants)
    entry["constants"][constant.name] = constant.value.value_or(winner.width).to_string();
  std::error_code ignored;  // the file will say
  fs::create_directories(folder(), ignored);
  fs::path path = file_for(key);
  PendingFile file(path);
  file.write(entry.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
  file.commit();
  return path;
}

}  // namespace wavegrid::detail
