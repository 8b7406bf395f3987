#include "algorithm/tuning.hpp"

#include <array>
#include <map>

#include "runtime/state.hpp"
#include "support/fail.hpp"

namespace wavegrid::algorithm {
namespace {

using enum Task;
using Chosen = std::map<Task, std::optional<Tuning>>;

constexpr std::uint32_t any_vendor = 0;
constexpr std::uint32_t nvidia = 0x10de;
constexpr std::uint32_t cuda = 0xffffffff;  // where its compiler wants other shapes than Vulkan's

struct Row {
  Task task;
  std::uint32_t vendor;
  std::size_t min_size;
  Tuning tuning;
};

/// NVIDIA's GPUs start groups in order and keep them running, so a wait there is only slow.
constexpr Tuning patient(std::uint32_t threads, std::uint32_t items,
                         std::uint32_t max_registers = 0, std::uint32_t reach = 2) {
  return {.threads = threads,
          .items = items,
          .max_registers = max_registers,
          .tickets = false,
          .max_spins = 4096,
          .reach = reach,
          .guesses = true,
          .stage_bytes = 20 << 10};
}

// The first row that suits a device is used. NVIDIA's were measured on an H100, where a tile's best
// shape is mostly the largest that still takes 32, 40 or 64 registers a thread. The others are not
// measured, and each task's last row fits Vulkan's least limits.
constexpr auto rows = std::to_array<Row>({
    {compact_by_flags, cuda, 1 << 22, patient(256, 24, 40)},
    {reduce_by_key, cuda, 1 << 22, patient(512, 4, 64)},
    {scan, cuda, 1 << 22, patient(256, 6)},
    {scatter,
     cuda,
     1 << 22,
     {.threads = 512, .items = 4, .max_groups = 528, .cache_slots = 2048, .gathers = true}},
    {scatter,
     cuda,
     1 << 20,
     {.threads = 512, .items = 4, .max_groups = 1024, .cache_slots = 1024, .gathers = true}},
    {scatter, cuda, 0, {.threads = 256, .items = 1, .max_groups = 4096, .gathers = true}},
    {sort_keys, cuda, 1 << 22, patient(256, 38, 128, 1)},
    {sort_pairs, cuda, 1 << 22, patient(256, 38, 0, 1)},
    {compact, cuda, 1 << 22, patient(256, 28, 48)},
    {unique, cuda, 1 << 22, patient(256, 32, 64)},
    {run_lengths, cuda, 1 << 22, patient(256, 28, 64)},

    {compact, nvidia, 1 << 22, patient(512, 20)},
    {compact, nvidia, 0, patient(256, 16)},
    {compact_by_flags, nvidia, 1 << 22, patient(512, 12)},
    {compact_by_flags, nvidia, 0, patient(256, 16)},
    {compact_by_bytes, nvidia, 1 << 22, patient(512, 32)},
    {compact_by_bytes, nvidia, 0, patient(128, 32)},
    {partition, nvidia, 1 << 22, patient(256, 32)},
    {partition, nvidia, 0, patient(256, 16)},
    {unique, nvidia, 1 << 22, patient(256, 32)},
    {unique, nvidia, 0, patient(256, 16)},
    {run_lengths, nvidia, 1 << 22, patient(256, 32)},
    {run_lengths, nvidia, 0, patient(256, 8)},
    {reduce_by_key, nvidia, 1 << 22, patient(512, 5)},
    {reduce_by_key, nvidia, 0, patient(256, 2)},
    {reduce, nvidia, 1 << 24, {.threads = 1024, .items = 4, .max_groups = 32768}},
    {reduce, nvidia, 0, {.threads = 512, .items = 4}},
    {scan, nvidia, 1 << 22, patient(512, 6)},
    {scan, nvidia, 0, patient(256, 4)},
    {histogram,
     nvidia,
     1 << 21,
     {.threads = 1024, .items = 4, .max_groups = 1024, .max_copies = 1, .max_windows = 24}},
    {histogram,
     nvidia,
     0,
     {.threads = 1024, .items = 1, .max_groups = 1024, .max_copies = 1, .max_windows = 24}},
    {scatter,
     nvidia,
     1 << 22,
     {.threads = 512, .items = 4, .max_groups = 528, .cache_slots = 2048}},
    {scatter,
     nvidia,
     1 << 20,
     {.threads = 512, .items = 4, .max_groups = 1024, .cache_slots = 1024}},
    {scatter, nvidia, 0, {.threads = 256, .items = 1, .max_groups = 4096}},
    {sort_count, nvidia, 0, {.threads = 512, .items = 2, .max_groups = 1056}},
    {sort_keys, nvidia, 1 << 22, patient(256, 38)},
    {sort_keys, nvidia, 0, patient(256, 16)},
    {sort_pairs, nvidia, 1 << 22, patient(256, 38)},
    {sort_pairs, nvidia, 0, patient(256, 16)},

    {compact, any_vendor, 1 << 20, {.threads = 256, .items = 16}},
    {compact, any_vendor, 0, {}},
    {compact_by_flags, any_vendor, 1 << 20, {.threads = 256, .items = 16}},
    {compact_by_flags, any_vendor, 0, {}},
    {compact_by_bytes, any_vendor, 0, {}},
    {partition, any_vendor, 1 << 20, {.threads = 256, .items = 16}},
    {partition, any_vendor, 0, {}},
    {unique, any_vendor, 1 << 20, {.threads = 256, .items = 16}},
    {unique, any_vendor, 0, {}},
    {run_lengths, any_vendor, 0, {}},
    {reduce_by_key, any_vendor, 0, {.items = 2}},
    {reduce, any_vendor, 0, {.items = 2}},
    {scan, any_vendor, 1 << 20, {.threads = 256, .items = 4}},
    {scan, any_vendor, 0, {.items = 2}},
    {histogram, any_vendor, 0, {.items = 2}},
    {scatter,
     any_vendor,
     1 << 20,
     {.threads = 128, .items = 4, .max_groups = 256, .cache_slots = 256}},
    {scatter, any_vendor, 0, {.items = 1, .max_groups = 8192}},
    {sort_count, any_vendor, 0, {.items = 2, .max_groups = 256}},
    {sort_keys, any_vendor, 1 << 20, {.threads = 256, .items = 16}},
    {sort_keys, any_vendor, 0, {}},
    {sort_pairs, any_vendor, 1 << 20, {.threads = 256, .items = 12}},
    {sort_pairs, any_vendor, 0, {}},
});

}  // namespace

Tuning tuning_for(Task task, const Device& device, std::size_t size) {
  detail::DeviceState& state = detail::Access::state(device);
  {
    const std::scoped_lock lock(state.mutex);
    if (auto* const chosen = std::any_cast<Chosen>(&state.tunings)) {
      if (const std::optional<Tuning> own = (*chosen)[task]) return *own;
    }
  }
  const DeviceInfo& info = device.info();
  const bool is_cuda = info.id.starts_with("cuda");
  for (const Row& row : rows) {
    const std::uint32_t threads = row.tuning.threads;
    // The shared memory of larger groups is beyond the least limit.
    const bool fits = threads <= 128 || (threads <= info.limits.max_group_threads &&
                                         threads <= info.limits.max_group_size.x &&
                                         info.limits.max_shared_bytes >= 32 << 10);
    const bool suits =
        row.vendor == any_vendor || row.vendor == info.vendor_id || (row.vendor == cuda && is_cuda);
    if (row.task == task && suits && size >= row.min_size && fits) return row.tuning;
  }
  fail_internal("the table of tunings lacks a task");
}

void set_tuning(Task task, const Device& device, const std::optional<Tuning>& tuning) {
  detail::DeviceState& state = detail::Access::state(device);
  const std::scoped_lock lock(state.mutex);
  if (!state.tunings.has_value()) state.tunings = Chosen{};
  std::any_cast<Chosen&>(state.tunings)[task] = tuning;
}

}  // namespace wavegrid::algorithm
