// Decides where barriers go: before a command that touches what an earlier one wrote, or writes
// what an earlier one read, with no barrier since.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "support/arithmetic.hpp"

namespace wavegrid::vulkan {

/// What has touched one buffer or image.
struct History {
  struct Touch {
    std::uint64_t first;
    std::uint64_t end;
    bool writes;
  };

  std::uint64_t epoch = 0;  ///< The touches count only while this is the current one.
  std::vector<Touch> touches;
  std::uint64_t last_batch = 0;
};

struct Use {
  /// Null for a kernel that follows addresses, which may read and write any buffer.
  History* history = nullptr;
  History::Touch touch = {0, max_uint64, true};
};

class Hazards {
 public:
  bool need_barrier(std::span<const Use> uses) const;
  void note(std::span<const Use> uses);
  void note_barrier();

 private:
  std::uint64_t epoch_ = 1;
  bool any_ = false;
  bool anywhere_ = false;
};

}  // namespace wavegrid::vulkan
