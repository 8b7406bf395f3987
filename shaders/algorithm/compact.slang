// One group compacts one tile. Each wave takes a run of the tile and reads it a row of lanes at a
// time, so that a ballot ranks a row and both reads and writes are contiguous.
//
// Flags choose among the keys, or else a comparison does. With CUSTOM it is `user::keep`.
#include "keys.slang"
#include "look_back.slang"

[vk::constant_id(30)] const bool ordered = true;
[vk::constant_id(31)] const uint flag_bytes = 0;
[vk::constant_id(32)] const bool writes_keys = true;
[vk::constant_id(33)] const bool writes_indices = false;  // in their place
[vk::constant_id(34)] const bool writes_rest = false;
[vk::constant_id(35)] const uint value_words = 0;
[vk::constant_id(36)] const bool input_is_short = true;   // of a tile
[vk::constant_id(37)] const bool output_is_short = true;  // of the input
[vk::constant_id(38)] const uint list_size = 0;           // for compact_bytes.slang

struct Parameters {
  uint size;
  uint first_flags;
  uint first_keys;
  uint first_values;
  uint first_kept_keys;
  uint first_kept_values;
  uint first_rest;
  uint first_count;
  // Every comparison is a test of whether a key lies in a range.
  uint2 least;
  uint2 span;
  uint negated;
  uint room_in_kept_keys;
  uint room_in_kept_values;
  uint room_in_rest;
}
[vk::push_constant] ConstantBuffer<Parameters> parameters;

[vk::binding(1)] StructuredBuffer<uint> flags;
[vk::binding(1)] StructuredBuffer<uint4> flag_quads;
[vk::binding(2)] StructuredBuffer<uint> keys;
[vk::binding(3)] StructuredBuffer<uint> values;
[vk::binding(4)] RWStructuredBuffer<uint> kept_keys;
[vk::binding(5)] RWStructuredBuffer<uint> kept_values;
[vk::binding(6)] RWStructuredBuffer<uint> rest;
[vk::binding(7)] RWStructuredBuffer<Atomic<uint>> count;

static const uint tile_size = group_threads * items;
static const uint key_words = key_bytes / 4;

uint key_word(uint index, uint word) {
  return keys[parameters.first_keys + key_words * index + word];
}

bool is_flagged(uint index) {
  index += parameters.first_flags;
  if (flag_bytes == 4) return flags[index] != 0;
  return (flags[index / 4] >> (8 * (index & 3)) & 0xff) != 0;
}

#ifdef CUSTOM
bool passes(uint index, uint first_word) {
  wg::Words<user::T> key;
  key.at[0] = first_word;
#if WORDS > 1  // else Slang warns of the empty loop, among the errors in a user's predicate
  [ForceUnroll] for (int i = 1; i < WORDS; ++i) key.at[i] = key_word(index, i);
#endif
  return user::keep(bit_cast<user::T>(key), index);
}
#else
bool passes(uint index, uint first_word) {
  var key = uint2(first_word, 0);
  if (key_bytes == 8) key.y = key_word(index, 1);
  if (float_keys) {  // flips negative floats, so that their bits are in order as integers
    let flip = uint(int(select(key_bytes == 8, key.y, key.x)) >> 31);
    key ^= select(key_bytes == 8, uint2(flip, flip >> 1), uint2(flip >> 1, 0));
  }
  let low = key.x - parameters.least.x;
  if (key_bytes != 8) return low <= parameters.span.x;
  let high = key.y - parameters.least.y - uint(key.x < parameters.least.x);
  return !is_less(parameters.span, uint2(low, high));
}
#endif

/// Whether to keep a key, but for `negated`. Its first word comes back too, if that was read.
bool keeps(uint index, out uint first_word) {
  first_word = 0;
  if (flag_bytes == 0) first_word = key_word(index, 0);
  return flag_bytes != 0 ? is_flagged(index) : passes(index, first_word);
}

struct Tiles : ITiles<uint> {
  bool commutes() { return true; }
  uint identity() { return 0; }
  uint combine(uint a, uint b) { return a + b; }

  uint recount(uint tile, wg::Wave wave) {
    uint total = 0;
    [loop] for (uint row = 0; row < tile_size; row += wave.lanes) {
      let at = row + wave.lane;
      uint unused;
      let index = tile * tile_size + min(at, tile_size - 1);
      let keep = keeps(index, unused) != (parameters.negated != 0);
      total += wave.ballot(keep & (at < tile_size)).count();
    }
    return total;
  }
}

/// Elements whose first words are loaded ahead, all at once.
struct Stream {
  StructuredBuffer<uint> source;
  uint first_source;
  uint words;
  RWStructuredBuffer<uint> target;
  uint first_target;
  uint room;

  uint first_word(uint index) { return source[first_source + words * index]; }

  void write(uint slot, uint index, uint first_word) {
    if (output_is_short && slot >= room) return;
    let at = first_target + words * slot;
    target[at] = first_word;
    for (uint word = 1; word < words; ++word) {
      target[at + word] = source[first_source + words * index + word];
    }
  }
}

Stream key_stream() {
  let p = parameters;
  let words = writes_indices ? 1 : key_words;
  return {keys, p.first_keys, words, kept_keys, p.first_kept_keys, p.room_in_kept_keys};
}

Stream rest_stream() {
  let p = parameters;
  return {keys, p.first_keys, key_words, rest, p.first_rest, p.room_in_rest};
}

Stream value_stream() {
  let p = parameters;
  return {values, p.first_values, value_words,
          kept_values, p.first_kept_values, p.room_in_kept_values};
}

/// The slot of the first that a tile keeps.
uint start_of(wg::Team team, uint tile, uint size, uint kept) {
  uint start = 0;
  if (!ordered) {
    if (team.index == 0) start = count[parameters.first_count].add(kept);
    return team.from_first(start);
  }
  start = join_chain(Tiles(), tile, kept, team);
  let is_last = size - tile * tile_size <= tile_size;
  if (is_last && team.index == 0) count[parameters.first_count].store(start + kept);
  return start;
}

#include "compact_bytes.slang"

/// A thread's part of a tile.
struct Items {
  wg::Wave wave;
  uint first;  // index
  uint present;  // a bit an item
  uint kept;

  uint index(uint item) { return first + item * wave.lanes; }

  void load(Stream stream, uint wanted, inout uint words[items]) {
    [unroll] for (uint item = 0; item < items; ++item) {
      if ((wanted >> item & 1) != 0) words[item] = stream.first_word(index(item));
    }
  }

  void write(Stream stream, uint slot, uint words[items]) {
    [unroll] for (uint item = 0; item < items; ++item) {
      let keep = (kept >> item & 1) != 0;
      let row = wave.rank(keep);
      let own_slot = slot + row.before;
      slot += row.total;
      if (keep) stream.write(own_slot, index(item), writes_indices ? index(item) : words[item]);
      if (writes_rest && ((present & ~kept) >> item & 1) != 0) {
        rest_stream().write(index(item) - own_slot, index(item), words[item]);
      }
    }
  }
}

[numthreads(group_threads, 1, 1)]
void main(uint thread: SV_GroupIndex) {
  let team = wg::join_team(thread);
  let tile = take_tile(team);
  let size = length_of(parameters.size);
  if (has_length && tile != 0 && tile * tile_size >= size) return;
  if (list_size != 0) return compact_by_bytes(team, tile, size);

  // The last tile moves back to end where the input does, and drops what its neighbour has. That
  // leaves one way to load, with no bounds checks, whose few registers let more tiles be in flight.
  let left = size - tile * tile_size;
  let overlap = tile_size - min(left, tile_size);
  let first_in_tile = team.position(0, items);
  let dropped = (overlap - min(overlap, first_in_tile) + team.wave.lanes - 1) / team.wave.lanes;
  Items own = {team.wave, tile * tile_size - overlap + first_in_tile,
               select(dropped < 32, 0xffffffff << (dropped & 31), 0), 0};
  uint words[items];
  [unroll] for (uint item = 0; item < items; ++item) {
    var index = own.index(item);
    if (input_is_short) index = min(index, parameters.size - 1);  // it starts below 0, and wraps
    own.kept |= uint(keeps(index, words[item])) << item;
  }
  if (parameters.negated != 0) own.kept ^= ~0u >> (32 - items);
  own.kept &= own.present;
  if (flag_bytes != 0 && writes_keys) {
    own.load(key_stream(), writes_rest ? own.present : own.kept, words);
  }

  let counts = team.count_waves(countbits(own.kept));
  let start = start_of(team, tile, size, counts.total) + counts.before;
  if (writes_keys || writes_indices) own.write(key_stream(), start, words);
  if (value_words == 0) return;
  own.load(value_stream(), own.kept, words);
  own.write(value_stream(), start, words);
}
