implementing metal;

/// The memory that a barrier orders. Combine them with `|`.
[Flags] public enum mem_flags : uint {
  mem_none = 0,
  mem_device = 1,
  mem_threadgroup = 2,
  mem_texture = 4,
}

#ifdef WAVEGRID_MSL
// The export puts Metal's own call, with the names of the flags, in place of this one.
internal void marked_barrier(bool of_wave, uint flags) { __intrinsic_asm "wavegrid_barrier"; }

[ForceInline] internal void barrier<let of_wave : bool, let flags : uint>() {
  marked_barrier(of_wave, flags);
}
#else
[ForceInline] internal void barrier<let of_wave : bool, let flags : uint>() {
  // SPIR-V's Subgroup and Workgroup; UniformMemory, WorkgroupMemory, ImageMemory; AcquireRelease.
  static const uint scope = of_wave ? 3 : 2;
  static const uint memory = (flags & 1) << 6 | (flags & 2) << 7 | (flags & 4) << 9;
  static const uint semantics = flags == 0 ? 0 : memory | 8;
  spirv_asm { OpControlBarrier $scope $scope $semantics };
}
#endif

/// Both targets need the flags as a constant, which each case makes them.
[ForceInline] internal void barrier_with<let of_wave : bool>(mem_flags flags) {
  switch (uint(flags)) {
    case 0: barrier<of_wave, 0>(); break;
    case 1: barrier<of_wave, 1>(); break;
    case 2: barrier<of_wave, 2>(); break;
    case 3: barrier<of_wave, 3>(); break;
    case 4: barrier<of_wave, 4>(); break;
    case 5: barrier<of_wave, 5>(); break;
    case 6: barrier<of_wave, 6>(); break;
    default: barrier<of_wave, 7>(); break;
  }
}

/// Every thread of the group must call it, so none may have returned.
[ForceInline] public void threadgroup_barrier(mem_flags flags) { barrier_with<false>(flags); }

/// It waits for the lanes of the wave that are here.
[ForceInline] public void simdgroup_barrier(mem_flags flags) { barrier_with<true>(flags); }
