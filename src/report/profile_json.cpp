// A profile for scripts and for the page. docs/profile.md describes the format.
#include <nlohmann/json.hpp>

#include <wavegrid/profiler.hpp>

namespace wavegrid {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(Extent extent) {
  return Json::array({extent.x, extent.y, extent.z});
}

Json json_of(const Counters& counters) {
  return {{"active_lanes", counters.active_lanes()},
          {"instructions", counters.instructions},
          {"lane_instructions", counters.lane_instructions},
          {"branches", counters.branches},
          {"divergent_branches", counters.divergent_branches},
          {"skipped_blocks", counters.skipped_blocks},
          {"requests", counters.requests},
          {"sectors", counters.sectors},
          {"least_sectors", counters.least_sectors},
          {"sectors_per_request", counters.sectors_per_request()},
          {"shared_requests", counters.shared_requests},
          {"bank_passes", counters.bank_passes},
          {"bank_conflicts", counters.bank_conflicts},
          {"atomic_requests", counters.atomic_requests},
          {"atomics", counters.atomics},
          {"repeated_atomics", counters.repeated_atomics},
          {"most_on_one_address", counters.most_on_one_address}};
}

Json json_of(const ProfiledLaunch& launch) {
  return {{"kernel", launch.kernel},
          {"count", launch.count},
          {"grid",
           {{"unit", launch.grid.unit == Grid::Unit::groups ? "groups" : "threads"},
            {"size", json_of(launch.grid.count)}}},
          {"group_size", json_of(launch.group_size)},
          {"group_count", json_of(launch.group_count)},
          {"last_group_size", json_of(launch.last_group_size)},
          {"width", launch.width},
          {"groups", launch.group_count.volume()},
          {"counted_groups", launch.counted_groups},
          {"counted_first", launch.counted_first}};
}

Json json_of(const ProfiledLine& line) {
  Json json{
      {"file", line.location.file}, {"line", line.location.line}, {"source", line.location.source}};
  json.update(json_of(line.counters));
  return json;
}

Json json_of(const Advice& advice) {
  return {{"kind", advice.kind},          {"file", advice.location.file},
          {"line", advice.location.line}, {"subject", advice.subject},
          {"message", advice.message},    {"fix", advice.fix},
          {"wasted", advice.wasted}};
}

template <class Item>
Json json_of(const std::vector<Item>& items) {
  Json list = Json::array();
  for (const Item& item : items) list.push_back(json_of(item));
  return list;
}

}  // namespace

std::string ProfileReport::to_json() const {
  Json texts = Json::array();
  for (const auto& [file, text] : files) texts.push_back({{"file", file}, {"lines", text}});
  const Json json{{"version", 1},
                  {"profile", profile},
                  {"has_lines", !lines.empty()},
                  {"sampled", is_sampled()},
                  {"launches", json_of(launches)},
                  {"totals", json_of(totals)},
                  {"lines", json_of(lines)},
                  {"advice", json_of(advice)},
                  {"files", texts},
                  {"notes", notes}};
  // Names and source lines come from users' files, which need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrid
