// The counts of all launches so far, by the lines of the user's source.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include <wavegrid/profiler.hpp>

#include "engine/code/code.hpp"
#include "profile/cost.hpp"
#include "profile/lanes.hpp"

namespace wavegrid::profiler {

/// A line, or with line 0 the rest of a kernel.
struct Place {
  std::string file;
  std::uint32_t line = 0;

  auto operator<=>(const Place&) const = default;
};

/// The kernel that was launched.
struct Subject {
  std::string name;
  bool is_users = true;  ///< Else it is one of the algorithms', and there is no advice to give.
  std::function<bool(const std::string& file)> is_built_in = {};
};

struct Ledger {
  /// The requests of one line that do one thing to one variable.
  struct Use {
    Place place;
    std::string variable;
    engine::Probe::Kind kind;
    engine::Combine combine;
    bool is_shared;

    auto operator<=>(const Use&) const = default;
  };
  struct Traffic {
    Cost cost;
    engine::Request worst;  ///< The one that had `cost.worst`.
  };

  /// The branches of one line that parted lanes, and the work that then ran without some.
  struct Fork {
    std::uint64_t branches = 0;
    std::uint64_t divergent = 0;
    bool ends_loop = false;
    Counters guarded = {};
    double idle_instructions = 0;  ///< The idle lanes' share of those.
  };

  /// A kernel whose groups do not fill their last wave.
  struct Shape {
    std::string kernel;
    std::array<std::uint32_t, 3> group_size;
    std::uint32_t width;

    auto operator<=>(const Shape&) const = default;
  };

  std::map<Place, Counters> lines;
  Counters totals;
  std::uint64_t lanes_outside = 0;
  // What advice is made from. It has only the user's own code.
  std::map<Use, Traffic> traffic;
  std::map<Place, Fork> forks;
  std::map<Shape, std::uint64_t> ragged_instructions;

  /// Takes the counts of one launch, by block and by request.
  void add(const engine::Code& code, const Subject& subject, std::span<const LaneCounts> blocks,
           std::span<const Cost> requests);
};

}  // namespace wavegrid::profiler
