implementing wavegrid;

namespace wg {

/// What `lowest` and `highest` give for an empty mask, and `append` for a lane that keeps nothing.
public static const uint none_found = 0xffffffff;

/// A set of the lanes of a wave, one bit each.
public struct LaneMask {
  public uint4 bits;

  public __init(uint4 words) { bits = words; }

  public bool empty() { return (bits.x | bits.y | bits.z | bits.w) == 0; }

  public bool has(uint lane) { return (bits[lane / 32] >> (lane % 32) & 1) != 0; }

  public uint count() {
    return countbits(bits.x) + countbits(bits.y) + countbits(bits.z) + countbits(bits.w);
  }

  /// The members below the calling lane.
  public LaneMask below() { return LaneMask(bits & WaveGetLaneLtMask()); }

  /// How many members are below the calling lane. Members get 0, 1, 2, ... in lane order.
  public uint rank() { return below().count(); }

  public uint lowest() {
    var lane = none_found;
    [ForceUnroll] for (int word = 3; word >= 0; --word) {
      lane = select(bits[word] != 0, 32 * uint(word) + firstbitlow(bits[word]), lane);
    }
    return lane;
  }

  public uint highest() {
    var lane = none_found;
    [ForceUnroll] for (uint word = 0; word < 4; ++word) {
      lane = select(bits[word] != 0, 32 * word + firstbithigh(bits[word]), lane);
    }
    return lane;
  }

  /// Removes the lowest member and returns it. To visit every member:
  /// `while (!mask.empty()) visit(mask.pop());`
  [mutating] public uint pop() {
    let lane = lowest();
    bits &= select(uint4(0, 1, 2, 3) == lane / 32, bits - 1, bits);
    return lane;
  }

  public LaneMask and(LaneMask other) { return LaneMask(bits & other.bits); }
  public LaneMask or(LaneMask other) { return LaneMask(bits | other.bits); }
  public LaneMask without(LaneMask other) { return LaneMask(bits & ~other.bits); }
}

}  // namespace wg
