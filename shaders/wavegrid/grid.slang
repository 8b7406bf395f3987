// The grid and the group, as a launch in groups or in exact threads made them.
implementing wavegrid;

#ifdef WAVEGRID_MSL
import wavegrid_msl;
#endif

namespace wg {

// How many threads the last group lacks along each axis. wavegrid knows these ids, and gives each
// launch its own values. Anywhere else they stay 0, which is right for a grid of whole groups.
[vk::constant_id(0x57470000)] internal const uint missing_threads_x = 0;
[vk::constant_id(0x57470001)] internal const uint missing_threads_y = 0;
[vk::constant_id(0x57470002)] internal const uint missing_threads_z = 0;

// wavegrid sets these when it settles the group size. Slang's own WorkgroupSize() makes invalid
// SPIR-V where a specialization constant sizes the group.
[vk::constant_id(0x57470003)] internal const uint full_group_x = 1;
[vk::constant_id(0x57470004)] internal const uint full_group_y = 1;
[vk::constant_id(0x57470005)] internal const uint full_group_z = 1;

/// The threads in a group that is not at an edge.
public uint3 full_group_size() {
  return uint3(full_group_x, full_group_y, full_group_z);
}

#ifdef WAVEGRID_MSL
public uint3 group_count() { return wavegrid_threadgroups_per_grid; }
public uint3 group_id() { return wavegrid_threadgroup_position_in_grid; }
public uint3 thread_id() { return wavegrid_thread_position_in_grid; }
public uint3 grid_size() { return wavegrid_threads_per_grid; }
#else
/// The groups in the grid, edge groups included.
public uint3 group_count() {
  return spirv_asm { result:$$uint3 = OpLoad builtin(NumWorkgroups:uint3) };
}

/// This group's position in the grid.
public uint3 group_id() {
  return spirv_asm { result:$$uint3 = OpLoad builtin(WorkgroupId:uint3) };
}

/// This thread's position in the grid.
public uint3 thread_id() {
  return spirv_asm { result:$$uint3 = OpLoad builtin(GlobalInvocationId:uint3) };
}

/// The threads in the grid.
public uint3 grid_size() {
  let whole = group_count() * full_group_size();
  // Axis by axis, since a vector of the constants would itself be a constant.
  return uint3(whole.x - missing_threads_x, whole.y - missing_threads_y,
               whole.z - missing_threads_z);
}
#endif

/// The threads in this group, which at the edge of a `Threads` grid is less than a full group's.
public uint3 group_size() {
  return min(full_group_size(), grid_size() - group_id() * full_group_size());
}

}  // namespace wg
