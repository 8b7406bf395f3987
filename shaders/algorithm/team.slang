// Numbers a group's waves and lanes densely, whatever the device's layout.
module team;

import wavegrid;

/// The wave width where the pipeline promises full waves, else 0.
[vk::constant_id(100)] const uint full_width = 0;

/// A wave's place in its group. Waves in order own the threads 0, 1, 2, ... in runs of `lanes`.
public struct Team {
  public uint wave;
  public uint waves;
  public uint lane;
  public uint lanes;
  public uint first_thread;
}

groupshared uint claimed;  // waves in the high half, threads in the low

/// Every thread of a full, one-dimensional group calls this once, outside any branch.
public Team join_team(uint thread) {
  Team team;
  if (full_width != 0) {
    team.wave = WaveGetWaveIndex();
    team.waves = wg::full_group_size().x / full_width;
    team.lane = wg::lane();
    team.lanes = full_width;
    team.first_thread = team.wave * full_width;
    return team;
  }
  // Waves may be partial, have holes, or be narrower than the device says, so each counts itself.
  let lanes = wg::active();
  team.lane = lanes.rank();
  team.lanes = lanes.count();
  if (thread == 0) claimed = 0;
  GroupMemoryBarrierWithGroupSync();
  uint before = 0;
  if (team.lane == 0) InterlockedAdd(claimed, 1 << 16 | team.lanes, before);
  GroupMemoryBarrierWithGroupSync();
  before = WaveReadLaneFirst(before);
  team.wave = before >> 16;
  team.waves = claimed >> 16;
  team.first_thread = before & 0xffff;
  return team;
}
