#pragma once

#include <wavegrid/engine.hpp>

namespace wavegrid {

inline const char* name_of(Schedule schedule) {
  return schedule == Schedule::forward   ? "forward"
         : schedule == Schedule::reverse ? "reverse"
                                         : "hostile";
}

}  // namespace wavegrid
