// A plan for scripts and pages. docs/plan.md describes the format.
#include <nlohmann/json.hpp>

#include <wavegrid/plan.hpp>

namespace wavegrid {
namespace {

using Json = nlohmann::ordered_json;

/// The names are in the order of the enum.
template <class Enum>
Json named(Enum value, std::initializer_list<const char*> names) {
  return std::data(names)[static_cast<std::size_t>(value)];
}

Json json_of(Extent extent) {
  return Json::array({extent.x, extent.y, extent.z});
}

Json json_of(const GridFill& fill) {
  return {{"group_size", json_of(fill.group_size)},
          {"group_count", json_of(fill.group_count)},
          {"last_group_size", json_of(fill.last_group_size)},
          {"groups", fill.groups},
          {"threads", fill.threads},
          {"edge_groups", fill.edge_groups},
          {"idle_threads", fill.idle_threads},
          {"waves_per_group", fill.waves_per_group},
          {"lane_use", fill.lane_use},
          {"grid_lane_use", fill.grid_lane_use}};
}

Json json_of(const std::optional<Occupancy>& occupancy) {
  if (!occupancy) return nullptr;
  Json bounds = Json::array();
  for (const Occupancy::Bound bound : occupancy->bound_by)
    bounds.push_back(named(bound, {"waves", "groups", "registers", "shared-memory"}));
  return {{"share", occupancy->share()}, {"groups", occupancy->groups},
          {"waves", occupancy->waves},   {"max_waves", occupancy->max_waves},
          {"bound_by", bounds},          {"is_estimate", occupancy->is_estimate}};
}

Json json_of(const SizeSuggestion& suggestion) {
  Json json{{"kind", named(suggestion.kind, {"limit", "lanes", "edge", "occupancy"})},
            {"problem", suggestion.problem},
            {"reason", suggestion.reason}};
  json.update(json_of(suggestion.fill));
  json["occupancy"] = json_of(suggestion.occupancy);
  return json;
}

Json json_of(const ProfilePlan& profile) {
  Json suggestions = Json::array();
  for (const SizeSuggestion& suggestion : profile.suggestions)
    suggestions.push_back(json_of(suggestion));
  const bool has_registers = profile.registers != 0;
  Json json{{"name", profile.name}, {"title", profile.title}, {"width", profile.width}};
  json.update(json_of(profile.fill));
  json.update(
      {{"shared_bytes", profile.shared_bytes},
       {"registers", has_registers ? Json(profile.registers) : Json()},
       {"registers_from",
        has_registers ? named(profile.registers_from, {"nowhere", "option", "driver"}) : Json()},
       {"limits_broken", profile.limits_broken},
       {"occupancy", json_of(profile.occupancy)},
       {"suggestions", suggestions},
       {"notes", profile.notes}});
  return json;
}

}  // namespace

std::string Plan::to_json() const {
  Json all = Json::array();
  for (const ProfilePlan& profile : profiles) all.push_back(json_of(profile));
  const Json json{
      {"version", 1},
      {"kernel", kernel.empty() ? Json() : Json(kernel)},
      {"entry", entry.empty() ? Json() : Json(entry)},
      {"grid", {{"unit", named(grid.unit, {"groups", "threads"})}, {"count", json_of(grid.count)}}},
      {"group_size_is_open", group_size_is_open},
      {"profiles", all}};
  // Paths and profiles' names need not be UTF-8.
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace wavegrid
