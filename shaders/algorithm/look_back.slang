// Gives a tile the sum of the counts of all earlier tiles in a single pass, by Decoupled Fallback
// (Smith, Levien and Owens). No GPU promises that the group being waited for is running, so after a
// few tries a wave counts the missing tile itself.
module look_back;

import wavegrid;
import team;

/// The words from one tile's status to the next. Neighbours in one sector slow each other down.
[vk::constant_id(110)] const uint status_stride = 8;
[vk::constant_id(111)] const uint max_spins = 64;

public interface ITiles {
  /// The count of a full tile, in every lane. All lanes of one wave call it together.
  uint recount(uint tile, Team team);
}

// A status is one word, so it needs no fence, and it only ever grows:
//   0                       nothing is known
//   1 + count               of this tile alone
//   2 + tile_size + count   of this tile and all before it
public struct Statuses {
  public RWStructuredBuffer<Atomic<uint>> words;
  public uint first_word;
  public uint tile_size;

  uint word_of(uint tile) { return first_word + tile * status_stride; }
  uint inclusive(uint count) { return 2 + tile_size + count; }

  /// One thread of the tile's group calls each, in this order.
  public void publish_own(uint tile, uint count) { words[word_of(tile)].store(1 + count); }
  public void publish_inclusive(uint tile, uint count) {
    words[word_of(tile)].store(inclusive(count));
  }

  /// All lanes of one wave call this, and each gets the sum. Every branch in it is the same for the
  /// whole wave, so it never counts on lanes reconverging.
  public uint sum_before<Tiles : ITiles>(uint tile, Team team, Tiles tiles) {
    // Each lane keeps its own sum until the end. NVIDIA's driver 580 gets a wave-wide sum wrong
    // inside this loop.
    uint sum = 0;
    uint spins = 0;
    [loop] for (uint left = tile; left > 0;) {
      let exists = team.lane < left;
      let loaded = words[word_of(select(exists, left - 1 - team.lane, 0))].load();
      let status = select(exists, loaded, inclusive(0));
      let is_inclusive = status >= inclusive(0);
      let is_own = (status != 0) & !is_inclusive;
      // Lanes count up to the nearest tile that is either summed up or unknown.
      let reached = wg::ballot(!is_own).below().empty();
      sum += select(reached & (status != 0), status - select(is_inclusive, inclusive(0), 1), 0);
      if (wg::any(reached & is_inclusive)) break;

      let passed = wg::ballot(reached & is_own).count();
      left -= passed;
      spins = select(passed == 0, spins + 1, 0);
      if (spins > max_spins) {
        let count = tiles.recount(--left, team);
        words[word_of(left)].max(1 + count);  // spares later tiles the same work
        sum += select(team.lane == 0, count, 0);
        spins = 0;
      }
    }
    return WaveActiveSum(sum);
  }
}
