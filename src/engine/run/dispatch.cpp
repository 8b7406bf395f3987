#include "engine/run/dispatch.hpp"

namespace wavegrid::engine {

using std::size_t;
using std::uint32_t;

std::vector<Region> regions_in(std::byte* memory, const std::vector<Slice>& slices) {
  std::vector<Region> regions;
  for (const Slice& slice : slices) regions.push_back({memory + slice.offset, slice.size});
  return regions;
}

Dispatch::Dispatch(const Code& kernel, const Launch& request)
    : code(kernel),
      launch(request),
      tables(regions_in(const_cast<std::byte*>(code.table_bytes.data()), code.tables)),
      reached(launch.observer != nullptr ? code.blocks.size() : 0) {
  for (const Descriptor& descriptor : launch.descriptors) bound.push_back(descriptor.memory);
  const geometry::Tiling& tiling = launch.tiling;
  for (size_t edges = 0; edges < placements.size(); ++edges) {
    Extent size = tiling.group_size;
    bool occurs = true;
    for (size_t axis = 0; axis < 3; ++axis) {
      if ((edges >> axis & 1) == 0) continue;
      occurs &= tiling.last_size[axis] != size[axis];
      size[axis] = tiling.last_size[axis];
    }
    if (occurs) placements[edges] = place_threads(size, code.width, launch.options);
  }
}

Dispatch::Position Dispatch::position_of(std::uint64_t group) const {
  const geometry::Tiling& tiling = launch.tiling;
  Extent id;
  size_t edges = 0;
  for (size_t axis = 0; axis < 3; ++axis) {
    const uint32_t count = tiling.group_count[axis];
    const bool is_last_axis = group < count;  // spares the division
    id[axis] = static_cast<uint32_t>(is_last_axis ? group : group % count);
    group = is_last_axis ? 0 : group / count;
    if (id[axis] == count - 1 && tiling.last_size[axis] != tiling.group_size[axis]) {
      edges |= size_t{1} << axis;
    }
    id[axis] += launch.base_group[axis];
  }
  return {id, &placements[edges]};
}

}  // namespace wavegrid::engine
