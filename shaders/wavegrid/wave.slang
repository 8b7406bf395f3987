// Votes and matches. The lanes that reach a call together take part, and each gets the answer.
implementing wavegrid;

namespace wg {

/// The lanes that a full wave has.
public uint width() {
  return WaveGetLaneCount();
}

public uint lane() {
  return WaveGetLaneIndex();
}

/// The lanes for which `condition` holds.
public LaneMask ballot(bool condition) {
  return LaneMask(WaveActiveBallot(condition));
}

/// The lanes that are here.
public LaneMask active() {
  return ballot(true);
}

/// True in exactly one lane, the lowest that is here.
public bool elect() {
  return WaveIsFirstLane();
}

/// The same in every lane, so `if (wg::any(wanted))` skips a block without making the wave diverge.
public bool any(bool condition) {
  return WaveActiveAnyTrue(condition);
}

public bool all(bool condition) {
  return WaveActiveAllTrue(condition);
}

/// The lanes whose `value` equals the calling lane's.
__generic<T : __BuiltinType>
public LaneMask match(T value) {
  return LaneMask(WaveMatch(value));
}

__generic<T : __BuiltinType, let N : int>
public LaneMask match(vector<T, N> value) {
  return LaneMask(WaveMatch(value));
}

}  // namespace wg
