// Metal's votes. The lanes that reach a call together take part, and each gets the answer.
implementing metal;

/// One bit for each lane. As a `vote_t` it has only the first 64; `lanes` has them all.
public struct simd_vote {
  public typealias vote_t = uint64_t;
  public wg::LaneMask lanes;

  public __init(wg::LaneMask mask) { lanes = mask; }
  public __init(vote_t bits) { lanes = wg::LaneMask(uint4(uint(bits), uint(bits >> 32), 0, 0)); }

  /// Whether every lane of a full wave is set, so never in a partial one.
  public bool all() { return in_wave().count() == wg::width(); }
  public bool any() { return !in_wave().empty(); }

  internal wg::LaneMask in_wave() {
    let words = select(uint4(0, 32, 64, 96) < wg::width(), ~0u >> (32 - min(wg::width(), 32)), 0);
    return wg::LaneMask(lanes.bits & words);
  }
}

public simd_vote simd_ballot(bool condition) { return simd_vote(wg::ballot(condition)); }
public simd_vote simd_active_threads_mask() { return simd_vote(wg::active()); }
public bool simd_all(bool condition) { return wg::all(condition); }
public bool simd_any(bool condition) { return wg::any(condition); }
public bool simd_is_first() { return wg::elect(); }

public extension uint64_t {
  public __init(simd_vote vote) {
    return uint64_t(vote.lanes.bits.y) << 32 | vote.lanes.bits.x;
  }
}
