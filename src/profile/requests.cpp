#include "profile/requests.hpp"

#include <bit>

namespace wavegrid::profiler {
namespace {

using engine::chunk_lanes;
using engine::Column;
using engine::Lanes;
using std::int64_t;
using std::size_t;
using std::uint32_t;
using std::uint64_t;

Model model_for(const engine::Request& request) {
  if (request.kind == engine::Probe::Kind::atomic) return count_atomics;
  return request.space == engine::Space::shared ? count_banks : count_sectors;
}

engine::Region region_of(const engine::Addresses& addresses, size_t lane) {
  const auto number = addresses.regions.get<uint32_t>(lane);
  return number < addresses.memory.size() ? addresses.memory[number] : engine::Region{};
}

/// Allocations are aligned on the host as they are on a GPU.
uint64_t address_of(engine::Region region, uint64_t offset) {
  return reinterpret_cast<std::uintptr_t>(region.data) + offset;
}

/// The bytes from lane to lane that the first two have, if most others do too.
uint64_t stride_of(std::span<const Touch> touches) {
  if (touches.size() < 2) return 0;
  const auto gap = [&](size_t at) {
    return static_cast<int64_t>(touches[at].address - touches[at - 1].address);
  };
  const auto lanes = [&](size_t at) { return int64_t{touches[at].lane} - touches[at - 1].lane; };
  const int64_t stride = gap(1) / lanes(1);
  size_t alike = 0;
  for (size_t at = 1; at < touches.size(); ++at) alike += gap(at) == stride * lanes(at) ? 1 : 0;
  return 2 * alike >= touches.size() ? static_cast<uint64_t>(stride < 0 ? -stride : stride) : 0;
}

}  // namespace

bool RequestCounter::Pattern::fits(const Lanes& active, Column offsets, uint32_t first) const {
  uint64_t differs = active.chunks ^ lanes.chunks;
  for (size_t word = 0, end = active.word_count(); word < end; ++word) {
    differs |= active.words[word] ^ lanes.words[word];
  }
  if (differs != 0 || key.is_uniform) return differs == 0;
  const auto* const now = offsets.at<uint32_t>(0);
  const uint32_t* const before = steps.data();
  uint32_t changed = 0;
  for (size_t word = 0, end = active.word_count(); word < end && changed == 0; ++word) {
    const auto compare = [&](size_t start, size_t count) {
      for (size_t lane = start; lane < start + count; ++lane) {
        changed |= (now[lane] - first) ^ before[lane];
      }
    };
    if (active.words[word] == ~uint64_t{0}) {
      compare(64 * word, 64);
      continue;
    }
    for (size_t chunk = 64 * word; chunk < 64 * word + 64; chunk += chunk_lanes) {
      uint32_t rest = active.chunk(chunk);
      if (rest == 0xffff) {
        compare(chunk, chunk_lanes);
        continue;
      }
      for (; rest != 0; rest &= rest - 1) {
        compare(chunk + static_cast<size_t>(std::countr_zero(rest)), 1);
      }
    }
  }
  return changed == 0;
}

void RequestCounter::Pattern::take(const Lanes& active, Column offsets, uint32_t first) {
  lanes = active;
  steps.resize(64 * active.word_count());
  uint32_t lowest = first;
  uint32_t highest = first;
  active.for_each([&](size_t lane) {
    const auto offset = offsets.get<uint32_t>(lane);
    steps[lane] = offset - first;
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
  });
  below = first - lowest;
  above = highest - first;
}

Cost RequestCounter::measure(const engine::Request& request, const Lanes& lanes,
                             const engine::Addresses& addresses, uint64_t worst_so_far) {
  const Model model = model_for(request);
  const size_t width = code_.width;
  const Column offsets = addresses.offsets;
  const bool regions_vary = addresses.regions.varying != 0;
  const uint64_t fixed = request.offset;
  const uint64_t bytes = request.bytes;
  engine::Region region = region_of(addresses, lanes.first());
  Cost total;
  for (size_t wave = 0, end = 64 * lanes.word_count(); wave < end; wave += width) {
    Touch* next = touches_.data();
    for (size_t start = wave; start < std::min(wave + width, end); start += 64) {
      uint64_t rest = lanes.words[start / 64] >> start % 64;
      if (width < 64) rest &= (uint64_t{1} << width) - 1;
      for (; rest != 0; rest &= rest - 1) {
        const size_t lane = start + static_cast<size_t>(std::countr_zero(rest));
        if (regions_vary) region = region_of(addresses, lane);
        const uint64_t offset = offsets.get<uint32_t>(lane) + fixed;
        if (offset + bytes > region.size) {
          ++total.outside;
        } else {
          *next++ = {address_of(region, offset), static_cast<uint32_t>(lane - wave)};
        }
      }
    }
    const std::span<const Touch> touches(touches_.data(), next);
    if (touches.empty()) continue;
    Cost cost = model(touches, request.bytes, set_);
    const uint64_t waste = cost.turns - cost.fair;
    if (waste != 0 && waste >= worst_so_far && model != count_atomics) {
      cost.worst = {waste, stride_of(touches)};
    }
    total += cost;
  }
  return total;
}

void RequestCounter::count(uint32_t request, const Lanes& lanes, const engine::Addresses& addresses,
                           Cost& total) {
  const engine::Request& asked = code_.metering.requests[request];
  const size_t first_lane = lanes.first();
  bool has_one_region = true;
  if (addresses.regions.varying != 0) {
    lanes.for_each([&](size_t lane) {
      has_one_region &=
          addresses.regions.get<uint32_t>(lane) == addresses.regions.get<uint32_t>(first_lane);
    });
  }
  if (!has_one_region) {
    total += measure(asked, lanes, addresses, total.worst.first);
    return;
  }

  const engine::Region region = region_of(addresses, first_lane);
  const Column offsets = addresses.offsets;
  const size_t last_word = lanes.word_count() - 1;
  const size_t last_lane =
      64 * last_word + 63 - static_cast<size_t>(std::countl_zero(lanes.words[last_word]));
  const auto first = offsets.get<uint32_t>(first_lane);
  const uint32_t period = model_for(asked) == count_sectors ? sector_bytes : bank_bytes;
  const Key key{request, static_cast<uint32_t>(address_of(region, first)) & (period - 1),
                offsets.get<uint32_t>(last_lane) - first, offsets.varying == 0};
  uint64_t hash = (uint64_t{key.reach} << 32 | request << 5 | key.phase) * 0x9e3779b97f4a7c15;
  hash = (hash ^ hash >> 32 ^ first_lane << 10 ^ last_lane) * 0x9e3779b97f4a7c15;
  Pattern& pattern = patterns_[hash >> 56];
  if (pattern.key == key && first >= pattern.below &&
      uint64_t{first} + pattern.above + asked.offset + asked.bytes <= region.size &&
      pattern.fits(lanes, offsets, first)) {
    total += pattern.cost;
    return;
  }
  const Cost cost = measure(asked, lanes, addresses, total.worst.first);
  total += cost;
  if (cost.outside != 0) return;
  // It is kept only once its key has come twice, which random addresses seldom do.
  if (std::exchange(pattern.key, key) == key) {
    pattern.take(lanes, offsets, first);
    pattern.cost = cost;
  } else {
    pattern.lanes.chunks = 0;
  }
}

}  // namespace wavegrid::profiler
