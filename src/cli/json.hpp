#pragma once

#include <nlohmann/json.hpp>

#include <wavegrid/grid.hpp>

#include "cli/console.hpp"

namespace wavegrid::cli {

using Json = nlohmann::ordered_json;

inline Json to_json(const Extent& extent) {
  return {extent.x, extent.y, extent.z};
}

/// Names come from users' files, which need not be UTF-8.
inline void write_json(const Json& json) {
  write_result(json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace wavegrid::cli
