#include "algorithm/tuning.hpp"

#include <array>

namespace wavegrid::algorithm {
namespace {

constexpr std::uint32_t any_vendor = 0;
constexpr std::uint32_t nvidia = 0x10de;

template <class Tuning>
struct Row {
  std::uint32_t vendor;
  std::size_t min_size;
  Tuning tuning;
};

// The first row that suits a device is used. NVIDIA's were measured on an H100. The others are not
// measured; a table's last row fits Vulkan's least limits. A compaction tile of 512 x 20 takes just
// 32 registers a thread, so four fit a multiprocessor.

constexpr auto compact_rows = std::to_array<Row<CompactTuning>>({
    {nvidia, 1 << 22, {.threads = 512, .items = 20, .tickets = false, .max_spins = 4096}},
    {nvidia, 0, {.threads = 256, .items = 16, .tickets = false, .max_spins = 4096}},
    {any_vendor, 1 << 20, {.threads = 256, .items = 16, .tickets = true, .max_spins = 64}},
    {any_vendor, 0, {.threads = 128, .items = 8, .tickets = true, .max_spins = 64}},
});

constexpr auto histogram_rows = std::to_array<Row<HistogramTuning>>({
    {nvidia,
     0,
     {.threads = 1024,
      .quads = 4,
      .max_copies = 1,
      .max_windows = 24,
      .keys_per_bin = 8,
      .max_groups = 1024}},
    {any_vendor,
     0,
     {.threads = 128,
      .quads = 2,
      .max_copies = 4,
      .max_windows = 4,
      .keys_per_bin = 8,
      .max_groups = 2048}},
});

template <class Rows>
auto pick(const Rows& rows, const DeviceInfo& device, std::size_t size) {
  for (const auto& [vendor, min_size, tuning] : rows) {
    if ((vendor == any_vendor || vendor == device.vendor_id) && size >= min_size &&
        tuning.threads <= device.limits.max_group_threads &&
        tuning.threads <= device.limits.max_group_size.x) {
      return tuning;
    }
  }
  return rows.back().tuning;
}

}  // namespace

CompactTuning compact_tuning(const DeviceInfo& device, std::size_t size) {
  return pick(compact_rows, device, size);
}

HistogramTuning histogram_tuning(const DeviceInfo& device) {
  return pick(histogram_rows, device, 0);
}

}  // namespace wavegrid::algorithm
