// Metal's kernel attributes, as names that any function can read.
implementing metal;

#ifdef WAVEGRID_MSL
import wavegrid_msl;
#define ATTRIBUTE(Type, name, value) public property Type name { get { return wavegrid_##name; } }
#else
#define ATTRIBUTE(Type, name, value) public property Type name { get { return value; } }
#endif
#define BUILT_IN(Type, name) spirv_asm { result:$$Type = OpLoad builtin(name:Type) }

ATTRIBUTE(uint3, thread_position_in_grid, wg::thread_id())
ATTRIBUTE(uint3, thread_position_in_threadgroup, BUILT_IN(uint3, LocalInvocationId))
ATTRIBUTE(uint3, threadgroup_position_in_grid, wg::group_id())
ATTRIBUTE(uint3, threads_per_grid, wg::grid_size())
ATTRIBUTE(uint3, threadgroups_per_grid, wg::group_count())
ATTRIBUTE(uint3, dispatch_threads_per_threadgroup, wg::full_group_size())
ATTRIBUTE(uint, thread_index_in_simdgroup, wg::lane())
ATTRIBUTE(uint, threads_per_simdgroup, wg::width())

// These follow the actual size of an edge group.
ATTRIBUTE(uint3, threads_per_threadgroup, wg::group_size())
ATTRIBUTE(uint, thread_index_in_threadgroup, BUILT_IN(uint, LocalInvocationIndex))
ATTRIBUTE(uint, simdgroup_index_in_threadgroup, WaveGetWaveIndex())
ATTRIBUTE(uint, simdgroups_per_threadgroup, WaveGetNumWaves())
