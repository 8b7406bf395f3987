// The demo's kernels. Pixels are packed as red, green, blue and alpha, from the low byte up.
import wavegrid;

StructuredBuffer<uint> pixels;
RWStructuredBuffer<uint> brightness;
StructuredBuffer<uint> bright_pixels;
RWStructuredBuffer<uint> picture;

uint3 colour_of(uint pixel) {
  return uint3(pixel, pixel >> 8, pixel >> 16) & 0xff;
}

uint pixel_of(uint3 colour) {
  return colour.r | colour.g << 8 | colour.b << 16 | 0xff000000;
}

uint luma_of(uint3 colour) {
  return (54 * colour.r + 183 * colour.g + 19 * colour.b) >> 8;
}

// No GPU has to take more than 128 threads a group.
static const uint columns = 16;
static const uint rows = 8;
groupshared uint tile[rows + 2][columns + 2];

/// The mean luma of each pixel's 3x3 neighbourhood, through a tile in shared memory.
[numthreads(columns, rows, 1)]
void smooth(uint2 id: SV_DispatchThreadID, uint2 local: SV_GroupThreadID) {
  let size = wg::grid_size().xy;
  let group = wg::group_size().xy;  // smaller than 16x8 at the right and bottom edges
  for (uint y = local.y; y < group.y + 2; y += group.y) {
    for (uint x = local.x; x < group.x + 2; x += group.x) {
      let at = uint2(clamp(int2(id - local + uint2(x, y)) - 1, 0, int2(size) - 1));
      tile[y][x] = luma_of(colour_of(pixels[at.y * size.x + at.x]));
    }
  }
  GroupMemoryBarrierWithGroupSync();

  uint sum = 0;
  for (uint y = 0; y < 3; ++y) {
    for (uint x = 0; x < 3; ++x) sum += tile[local.y + y][local.x + x];
  }
  brightness[id.y * size.x + id.x] = sum / 9;
}

[numthreads(128, 1, 1)]
void dim(uint id: SV_DispatchThreadID) {
  picture[id] = pixel_of(colour_of(pixels[id]) * 2 / 3);
}

/// One thread for each bright pixel, which the compaction has listed.
[numthreads(128, 1, 1)]
void highlight(uint id: SV_DispatchThreadID) {
  let index = bright_pixels[id];
  picture[index] = pixel_of(uint3(255, brightness[index], 40));
}
