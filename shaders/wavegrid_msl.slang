// What the export to MSL puts under a kernel: Metal's attributes, and those of Slang's functions
// that its Metal target lacks or gets wrong. The export redirects calls to these.
module wavegrid_msl;

// The export fills each of these from the attribute of the same name.
public static uint3 wavegrid_thread_position_in_grid;
public static uint3 wavegrid_thread_position_in_threadgroup;
public static uint3 wavegrid_threadgroup_position_in_grid;
public static uint3 wavegrid_threads_per_grid;
public static uint3 wavegrid_threadgroups_per_grid;
public static uint3 wavegrid_threads_per_threadgroup;
public static uint3 wavegrid_dispatch_threads_per_threadgroup;
public static uint wavegrid_thread_index_in_threadgroup;
public static uint wavegrid_thread_index_in_simdgroup;
public static uint wavegrid_simdgroup_index_in_threadgroup;
public static uint wavegrid_simdgroups_per_threadgroup;
public static uint wavegrid_threads_per_simdgroup;

/// Slang's counts the waves of a full group, at an edge too.
public uint wavegrid_WaveGetNumWaves() { return wavegrid_simdgroups_per_threadgroup; }

internal uint64_t vote(bool condition) { __intrinsic_asm "simd_vote::vote_t(simd_ballot($0))"; }

/// Metal leaves the bits past the width undefined, and Slang's keeps them.
public uint4 wavegrid_WaveActiveBallot(bool condition) {
  let bits = vote(condition) & ~0ull >> (64 - wavegrid_threads_per_simdgroup);
  return uint4(uint(bits), uint(bits >> 32), 0, 0);
}

public uint4 wavegrid_WaveGetConvergedMulti() { return wavegrid_WaveActiveBallot(true); }
public uint4 wavegrid_WaveGetActiveMulti() { return wavegrid_WaveActiveBallot(true); }

/// Slang's branches on the lane.
public uint4 wavegrid_WaveGetLaneLtMask() {
  let bits = (1ull << wavegrid_thread_index_in_simdgroup) - 1;
  return uint4(uint(bits), uint(bits >> 32), 0, 0);
}

internal uint count_lanes(uint4 mask) { return countbits(mask.x) + countbits(mask.y); }

public uint wavegrid_WaveActiveCountBits(bool condition) {
  return count_lanes(wavegrid_WaveActiveBallot(condition));
}

public uint wavegrid_WavePrefixCountBits(bool condition) {
  return count_lanes(wavegrid_WaveActiveBallot(condition) & wavegrid_WaveGetLaneLtMask());
}

/// One ballot a bit, with no branch after which lanes might stay apart.
internal uint4 match_bits(uint value, uint bits) {
  var peers = wavegrid_WaveActiveBallot(true);
  for (uint bit = 0; bit < bits; ++bit) {
    let is_set = value >> bit & 1;
    peers &= wavegrid_WaveActiveBallot(is_set != 0) ^ (is_set - 1);
  }
  return peers;
}

internal uint64_t bits_of<T : __BuiltinType>(T value) { __intrinsic_asm "wavegrid_bits"; }
internal uint size_of<T : __BuiltinType>(T value) { __intrinsic_asm "uint(sizeof($T0))"; }

public uint4 wavegrid_WaveMatch<T : __BuiltinType>(T value) {
  let bits = bits_of(value);
  let count = 8 * size_of(value);
  let peers = match_bits(uint(bits), min(count, 32));
  return count > 32 ? peers & match_bits(uint(bits >> 32), 32) : peers;
}

public uint4 wavegrid_WaveMatch<T : __BuiltinType, let n : int>(vector<T, n> value) {
  var peers = wavegrid_WaveMatch(value[0]);
  for (int i = 1; i < n; ++i) peers &= wavegrid_WaveMatch(value[i]);
  return peers;
}

internal bool equals<T : __BuiltinType>(T value, uint64_t bits) { __intrinsic_asm "wavegrid_equals"; }

/// Unlike match, it compares floats by value: 0 equals -0, and NaN nothing.
public bool wavegrid_WaveActiveAllEqual<T : __BuiltinType>(T value) {
  let bits = bits_of(value);
  let first = WaveReadLaneFirst(uint2(uint(bits), uint(bits >> 32)));
  return WaveActiveAllTrue(equals(value, uint64_t(first.y) << 32 | first.x));
}

public bool wavegrid_WaveActiveAllEqual<T : __BuiltinType, let n : int>(vector<T, n> value) {
  uint differing = 0;
  for (int i = 0; i < n; ++i) differing += uint(!wavegrid_WaveActiveAllEqual(value[i]));
  return differing == 0;
}

// Metal does not know the size of a buffer. The export adds a table of them, which this reads, and
// turns GetDimensions into these functions.
__target_intrinsic(metal, "wavegrid_Sizes")
internal struct Sizes {
  uint opaque;
}
internal static Sizes wavegrid_sizes;

internal uint bytes_of<Buffer>(Sizes sizes, Buffer buffer) { __intrinsic_asm "wavegrid_bytes"; }
internal uint stride_of<Buffer>(Buffer buffer) { __intrinsic_asm "uint(sizeof(*$0))"; }

#define DIMENSIONS(Buffer)                                             \
  public extension<T, Layout : IBufferDataLayout> Buffer<T, Layout> {  \
    public void wavegrid_GetDimensions(out uint count, out uint stride) { \
      stride = stride_of(this);                                        \
      count = bytes_of(wavegrid_sizes, this) / stride;                 \
    }                                                                  \
  }
DIMENSIONS(StructuredBuffer)
DIMENSIONS(RWStructuredBuffer)

#define RAW_DIMENSIONS(Buffer)                         \
  public extension Buffer {                            \
    public void wavegrid_GetDimensions(out uint bytes) {  \
      bytes = bytes_of(wavegrid_sizes, this) / 4 * 4;  \
    }                                                  \
  }
RAW_DIMENSIONS(ByteAddressBuffer)
RAW_DIMENSIONS(RWByteAddressBuffer)
