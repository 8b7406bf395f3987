// The `wavegrid` module and Slang's own wave functions, in branches and loops and at the edges.
import wavegrid;

StructuredBuffer<uint> src;
RWStructuredBuffer<uint> dst, counters, list;
static uint at;

void put(uint word) { dst[at++] = word; }
void put(wg::LaneMask mask) {
  for (int i = 0; i < 4; ++i) put(mask.bits[i]);
}

uint flat(uint3 id) { return (id.z * wg::grid_size().y + id.y) * wg::grid_size().x + id.x; }

struct Affine : wg::IOperator<uint2> {
  uint2 identity() { return uint2(1, 0); }
  uint2 combine(uint2 a, uint2 b) { return uint2(a.x * b.x, a.y * b.x + b.y); }
}

[numthreads(16, 5, 1)]
void lanes(uint3 id : SV_DispatchThreadID) {
  let x = src[flat(id)];
  at = 48 * flat(id);
  put(WaveGetNumWaves());
  if (x % 7 == 0) return;
  put(wg::match(x % 5));
  put(wg::match(float2(x % 2 == 0 ? 0.0 : -0.0, float(x % 3))));
  put(wg::match(uint64_t(x % 3) << 40 | x % 2));
  put(wg::LaneMask(WaveMatch(x % 4 == 1)));
  put(WavePrefixCountBits(x % 2 == 0));
  put(WaveActiveCountBits(x % 2 == 0));
  let corner = wg::this_wave().reduce(wg::Each<float, 3, wg::Min<float>>(), float3(x, 7, x % 9));
  put(uint(corner.x + 1000 * corner.z));
  for (uint turn = 0; turn < x % 3; ++turn) {
    if (x % 4 != turn) {
      let wave = wg::this_wave();
      put(wave.scan(Affine(), uint2(x, 1)).before.y);
      put(wave.reduce(wg::Max<uint>(), x));
    }
    let odd = wg::ballot(x % 2 == 1);
    put(odd);
    put(odd.rank() + 100 * odd.highest() + 10000 * odd.lowest());
    put(uint(wg::elect()) + 2 * uint(wg::any(x < 50)) + 4 * uint(wg::all(x > 9)));
  }
}

[numthreads(50, 1, 1)]
void atomics(uint id : SV_DispatchThreadID) {
  let x = src[id];
  if (x % 7 == 0) return;
  wg::append(list, counters, 7u, x % 2 == 1);
  let old = wg::atomic_add(counters, 1 + x % 3, 1u);
  dst[3 * old + x % 3] = old;
  wg::tally(counters, 4 + x % 2, x > 100);
  wg::atomic_max(counters, 6, x);
  wg::atomic_add_float(counters, 7 + x % 2, float(x));
}

[numthreads(12, 6, 1)]
void team(uint thread : SV_GroupIndex) {
  let team = wg::join_team(thread);
  let start = 72 * (wg::group_id().y * wg::group_count().x + wg::group_id().x);
  let x = src[start + team.index];
  at = 8 * (start + thread);
  put(team.index + 100 * team.threads + 10000 * team.waves);
  put(team.inclusive_scan(Affine(), uint2(x, 1)).y);
  put(team.rank(x % 2 == 1).before);
  put(team.from_first(x));
  put(team.regroup<3>(x % 3, x) % 3);
  uint tile[2];
  team.load(src, start, start + 72, 0, tile);
  put(team.scan_tile(wg::Sum<uint>(), tile));
  put(tile[0]);
  put(tile[1]);
}
