#include "backend/cuda/heap.hpp"

#include <algorithm>
#include <bit>

#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cuda {
namespace {

constexpr std::uint64_t mebibyte = 1 << 20;

// Work on a larger block takes far longer than the pool's microsecond or two.
constexpr std::uint64_t max_small_bytes = 32 * mebibyte;
constexpr std::uint64_t max_kept_bytes = 256 * mebibyte;
constexpr std::size_t max_kept_blocks = 1024;

/// What the pool may hold unused. Sorting 2^28 pairs takes over 2 GiB of scratch.
constexpr std::uint64_t max_idle_bytes = 4096 * mebibyte;

/// Small blocks come in eight sizes between two powers of two, so that they are reused.
std::uint64_t block_size(std::uint64_t bytes) {
  if (bytes > max_small_bytes) return bytes;
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(bytes) / 8, 512);
  return (bytes + step - 1) & ~(step - 1);
}

}  // namespace

Heap::Heap(const Gpu& gpu, Queue& queue) : gpu_(gpu), api_(gpu.api), queue_(queue) {
  if (!gpu.adapter.has_pools) return;
  const Current current(gpu_);
  const PoolProperties properties{.ordinal = gpu.adapter.ordinal};
  // A pool reserves addresses, which a limit on the process may forbid. Plain memory still works.
  if (api_.cuMemPoolCreate(&pool_, &properties) != Status::success) pool_ = nullptr;
}

Heap::~Heap() {
  const Current current(gpu_);
  try {
    give_kept_to_driver();
    queue_.wait_for_all(nullptr);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the memory went with the context
  }
  if (pool_ != nullptr) api_.cuMemPoolDestroy(pool_);
}

Block Heap::allocate(std::uint64_t bytes, Line& line) {
  Block block{.bytes = block_size(bytes)};
  if (const auto found = kept_.find(block.bytes); found != kept_.end()) {
    std::vector<Block>& kept = found->second;
    const auto ready = std::find_if(kept.rbegin(), kept.rend(), [&](const Block& one) {
      return Queue::follows(line, one.history);
    });
    if (ready != kept.rend()) {
      block = std::move(*ready);
      kept.erase(ready.base() - 1);
      kept_bytes_ -= block.bytes;
      --kept_blocks_;
      return block;
    }
  }
  Status status = take_from_driver(block, line);
  if (status == Status::out_of_memory) {
    give_kept_to_driver();
    queue_.wait_for_all(nullptr);
    if (pool_ != nullptr) api_.cuMemPoolTrimTo(pool_, 0);
    status = take_from_driver(block, line);
  }
  if (status == Status::out_of_memory) {
    if (pool_ != nullptr) api_.cuMemPoolTrimTo(pool_, 0);  // it keeps what it got on the way
    std::size_t available = 0;
    std::size_t total = 0;
    api_.cuMemGetInfo(&available, &total);
    fail_device(
        "the GPU is out of memory: {} were asked for, and {} of its {} MiB are free; let go of "
        "other buffers, or split the data",
        bytes_text(bytes), available / mebibyte, total / mebibyte);
  }
  api_.check(status, "allocating memory");
  taken_bytes_ += block.bytes;
  set_threshold();
  return block;
}

void Heap::release(Block block) noexcept {
  try {
    if (block.bytes > max_small_bytes) return give_to_driver(block);
    if (kept_bytes_ + block.bytes > max_kept_bytes || kept_blocks_ == max_kept_blocks)
      give_kept_to_driver();
    kept_bytes_ += block.bytes;
    ++kept_blocks_;
    kept_[block.bytes].push_back(std::move(block));
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next call reports it
  }
}

Status Heap::take_from_driver(Block& block, Line& line) {
  if (pool_ == nullptr) return api_.cuMemAlloc(&block.address, block.bytes);
  block.history.write = queue_.begin(line);
  return api_.cuMemAllocFromPoolAsync(&block.address, block.bytes, pool_, line.stream);
}

void Heap::give_to_driver(Block& block) {
  Stamp latest = block.history.write;
  for (const Stamp& read : block.history.reads) latest = read.tick > latest.tick ? read : latest;
  Line& line = latest.is_pending() && latest.line->is_open ? *latest.line : queue_.own();
  queue_.write(queue_.begin(line), block.history);
  if (pool_ == nullptr) queue_.wait(line, nullptr);
  api_.check(pool_ != nullptr ? api_.cuMemFreeAsync(block.address, line.stream)
                              : api_.cuMemFree(block.address),
             "freeing memory");
  taken_bytes_ -= block.bytes;
  set_threshold();
}

void Heap::give_kept_to_driver() {
  auto all = std::exchange(kept_, {});
  kept_bytes_ = 0;
  kept_blocks_ = 0;
  for (auto& [bytes, blocks] : all) {
    for (Block& block : blocks) give_to_driver(block);
  }
}

/// At every wait, a pool gives up what it holds over its threshold, and that counts what is in use.
void Heap::set_threshold() {
  const std::uint64_t idle = std::min(max_idle_bytes, gpu_.adapter.info.limits.memory_bytes / 4);
  std::uint64_t wanted = (taken_bytes_ + idle) & ~(64 * mebibyte - 1);
  if (pool_ == nullptr || wanted == threshold_) return;
  threshold_ = wanted;
  api_.cuMemPoolSetAttribute(pool_, PoolAttribute::release_threshold, &wanted);
}

}  // namespace wavegrid::cuda
