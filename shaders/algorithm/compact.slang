// One group compacts one tile. Each wave takes a run of the tile and reads it a row of lanes at a
// time, so that a ballot ranks a row and both reads and writes are contiguous.
//
// With BY_FLAGS, flags choose among separate values. Without, values are compared themselves.
import wavegrid;
import look_back;
import team;

[vk::constant_id(0)] const uint group_threads = 128;
[vk::constant_id(1)] const uint items = 8;  // a thread, up to 32
[vk::constant_id(2)] const bool ordered = true;
/// Tiles are handed out by a counter, so that a group only ever waits for one that has started.
[vk::constant_id(3)] const bool tickets = true;
[vk::constant_id(4)] const uint value_words = 1;  // 0 to write indices
[vk::constant_id(5)] const uint key_bytes = 4;
[vk::constant_id(6)] const bool float_keys = false;
[vk::constant_id(7)] const bool input_is_short = true;   // of a tile
[vk::constant_id(8)] const bool output_is_short = true;  // of the input

struct Parameters {
  uint size;
  uint capacity;
  uint first_value;   // in words
  uint first_output;  // in words
  uint first_flag;
  // Every comparison is a test of whether a key lies in a range, or outside it.
  uint2 least;
  uint2 span;
  uint outside;
}
[vk::push_constant] ConstantBuffer<Parameters> parameters;

StructuredBuffer<uint> values;
RWStructuredBuffer<uint> output;
RWStructuredBuffer<Atomic<uint>> scratch;  // starts as zeros

uint value_word(uint at) {
  return values[parameters.first_value + at];
}

static const uint ticket_word = 1;
static const uint first_status_word = 8;

#ifdef BY_FLAGS
// Vulkan promises only four buffers, so here the host copies the count out of the scratch.
#define total_kept scratch
ByteAddressBuffer flags;

bool keeps(uint index, uint first_word) {
  index += parameters.first_flag;
  if (key_bytes == 4) return flags.Load(4 * index) != 0;
  return (flags.Load(index & ~3) >> (8 * (index & 3)) & 0xff) != 0;
}
#else
RWStructuredBuffer<Atomic<uint>> total_kept;

bool keeps(uint index, uint first_word) {
  var key = uint2(first_word, 0);
  if (key_bytes == 8) key.y = value_word(2 * index + 1);
  if (float_keys) {  // flips negative floats, so that their bits are in order as integers
    let flip = uint(int(select(key_bytes == 8, key.y, key.x)) >> 31);
    key ^= select(key_bytes == 8, uint2(flip, flip >> 1), uint2(flip >> 1, 0));
  }
  let low = key.x - parameters.least.x;
  var inside = low <= parameters.span.x;
  if (key_bytes == 8) {
    let high = key.y - parameters.least.y - uint(key.x < parameters.least.x);
    inside = (high < parameters.span.y) | ((high == parameters.span.y) & inside);
  }
  return inside != (parameters.outside != 0);
}
#endif

/// Whether to keep an element. Its first word comes back too, if it will be written.
bool read(uint index, out uint first_word) {
#ifdef BY_FLAGS
  let keep = keeps(index, 0);
  first_word = 0;
  if (value_words != 0 && keep) first_word = value_word(value_words * index);
  return keep;
#else
  first_word = value_word(key_bytes / 4 * index);
  return keeps(index, first_word);
#endif
}

void write(uint slot, uint index, uint first_word) {
  if (value_words == 0) {
    output[parameters.first_output + slot] = index;
    return;
  }
  let at = parameters.first_output + value_words * slot;
  output[at] = first_word;
  for (uint word = 1; word < value_words; ++word) {
    output[at + word] = value_word(value_words * index + word);
  }
}

struct Tiles : ITiles {
  uint recount(uint tile, Team team) {
    let tile_size = group_threads * items;
    uint total = 0;
    [loop] for (uint row = 0; row < tile_size; row += team.lanes) {
      let at = row + team.lane;
      uint unused;
      let keep = read(tile * tile_size + min(at, tile_size - 1), unused);
      total += wg::ballot(keep & (at < tile_size)).count();
    }
    return total;
  }
}

groupshared uint ticket;
groupshared uint wave_counts[group_threads];
groupshared uint tile_start;

[numthreads(group_threads, 1, 1)]
void main(uint thread: SV_GroupIndex) {
  let tile_size = group_threads * items;
  let team = join_team(thread);
  var tile = wg::group_id().x;
  if (ordered && tickets) {
    if (thread == 0) ticket = scratch[ticket_word].add(1);
    GroupMemoryBarrierWithGroupSync();
    tile = ticket;
  }

  // The last tile moves back to end where the input does, and drops what its neighbour has. That
  // leaves one way to load, with no bounds checks, whose few registers let more tiles be in flight.
  let left = parameters.size - tile * tile_size;
  let overlap = tile_size - min(left, tile_size);
  let first_in_tile = team.first_thread * items + team.lane;
  let first = tile * tile_size - overlap + first_in_tile;
  uint words[items];
  uint kept = 0;  // a bit an item
  [unroll] for (uint item = 0; item < items; ++item) {
    var index = first + item * team.lanes;
    if (input_is_short) index = min(index, parameters.size - 1);  // it starts below 0, and wraps
    kept |= uint(read(index, words[item])) << item;
  }
  let dropped = (overlap - min(overlap, first_in_tile) + team.lanes - 1) / team.lanes;
  kept &= select(dropped < 32, 0xffffffff << (dropped & 31), 0);

  let wave_count = WaveActiveSum(countbits(kept));
  if (team.lane == 0) wave_counts[team.wave] = wave_count;
  GroupMemoryBarrierWithGroupSync();

  uint2 sums = 0;  // of earlier waves, and of all
  [loop] for (uint row = 0; row < team.waves; row += team.lanes) {
    let wave = row + team.lane;
    sums += select(wave < uint2(team.wave, team.waves), wave_counts[min(wave, team.waves - 1)], 0);
  }
  sums = WaveActiveSum(sums);
  let tile_count = sums.y;

  let leads = (team.wave == 0) & (team.lane == 0);
  if (ordered) {
    let statuses = Statuses(scratch, first_status_word, tile_size);
    if (leads) statuses.publish_own(tile, tile_count);
    if (team.wave == 0) {
      let before = statuses.sum_before(tile, team, Tiles());
      if (leads) {
        statuses.publish_inclusive(tile, before + tile_count);
        tile_start = before;
        if (left <= tile_size) total_kept[0].store(before + tile_count);
      }
    }
  } else if (leads) {
    tile_start = total_kept[0].add(tile_count);
  }
  GroupMemoryBarrierWithGroupSync();

  var slot = tile_start + sums.x;
  [unroll] for (uint item = 0; item < items; ++item) {
    let keep = (kept >> item & 1) != 0;
    let row = wg::ballot(keep);
    let own_slot = slot + row.rank();
    slot += row.count();
    let fits = !output_is_short | (own_slot < parameters.capacity);
    if (keep & fits) write(own_slot, first + item * team.lanes, words[item]);
  }
}
