// Cuts a group's request into its waves' for the models, and remembers what they said.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/meter.hpp"
#include "profile/cost.hpp"

namespace wavegrid::profiler {

/// Most requests repeat an earlier one at another address, and comparing costs far less than
/// counting does.
class RequestCounter {
 public:
  explicit RequestCounter(const engine::Code& code) : code_(code) {}

  void count(std::uint32_t request, const engine::Lanes& lanes, const engine::Addresses& addresses,
             Cost& total);

 private:
  struct Key {
    std::uint32_t request = 0;
    std::uint32_t phase = 0;  ///< Of the first lane's address, in its sector or its word.
    std::uint32_t reach = 0;  ///< From the first lane's offset to the last's.
    bool is_uniform = false;

    bool operator==(const Key&) const = default;
  };

  /// A request that stayed within one region.
  struct Pattern {
    Key key;
    engine::Lanes lanes;
    std::vector<std::uint32_t> steps;  ///< From the first lane's offset to each lane's.
    std::uint32_t below = 0;           ///< How far from it the lowest offset is, and the highest.
    std::uint32_t above = 0;
    Cost cost;

    bool fits(const engine::Lanes& active, engine::Column offsets, std::uint32_t first) const;
    void take(const engine::Lanes& active, engine::Column offsets, std::uint32_t first);
  };

  /// Only a wave that wastes as much as `worst_so_far` has its stride worked out.
  Cost measure(const engine::Request& request, const engine::Lanes& lanes,
               const engine::Addresses& addresses, std::uint64_t worst_so_far);

  const engine::Code& code_;
  KeySet set_;
  std::array<Touch, 128> touches_{};
  std::array<Pattern, 256> patterns_;
};

}  // namespace wavegrid::profiler
