// Runs the threads of a kernel that was built for the host, in waves as Apple's GPUs have them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stand_in {

inline constexpr unsigned width = 32;

struct Triple {
  unsigned x, y, z;
};

/// By their names in Metal.
struct Attributes {
  Triple thread_position_in_grid, thread_position_in_threadgroup, threadgroup_position_in_grid;
  Triple threads_per_grid, threadgroups_per_grid, threads_per_threadgroup;
  Triple dispatch_threads_per_threadgroup;
  unsigned thread_index_in_threadgroup, thread_index_in_simdgroup, simdgroup_index_in_threadgroup;
  unsigned simdgroups_per_threadgroup, threads_per_simdgroup;
};

/// Calls the kernel. The test writes it for each.
void run_thread(const Attributes& attributes, void* const* buffers);

struct Meeting {
  unsigned lane;
  unsigned active;
  char values[width][16];
};

/// Waits for the lanes that reach this call together, and gives each the values of all.
Meeting meet(const void* value, std::size_t size);
void barrier();
unsigned lane();

/// Ends the program unless `index` is below `count`.
std::size_t within(std::size_t index, std::size_t count);

/// Lives as long as a loop runs, so that lanes in different turns of it do not meet.
struct Loop {
  Loop();
  Loop(const Loop&) = delete;
  Loop& operator=(const Loop&) = delete;
  ~Loop();
  static void turn();
};

}  // namespace stand_in
