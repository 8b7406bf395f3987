// Device memory in the order of the streams: a pool of the driver's, and small blocks before it.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "backend/cuda/queue.hpp"

namespace wavegrid::cuda {

struct Block {
  Address address = 0;
  std::uint64_t bytes = 0;
  History history;
};

/// The caller holds the device's mutex and has its context current.
class Heap {
 public:
  Heap(const Gpu& gpu, Queue& queue);
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap();

  /// At least so many bytes, which `line` can use without waiting for another.
  Block allocate(std::uint64_t bytes, Line& line);
  /// Queued work may still use it.
  void release(Block block) noexcept;

 private:
  Status take_from_driver(Block& block, Line& line);
  void give_to_driver(Block& block);
  void give_kept_to_driver();
  void set_threshold();

  const Gpu& gpu_;
  const Api& api_;
  Queue& queue_;
  CUmemPoolHandle_st* pool_ = nullptr;
  std::uint64_t taken_bytes_ = 0;
  std::uint64_t threshold_ = 0;
  std::unordered_map<std::uint64_t, std::vector<Block>> kept_;  // by size
  std::uint64_t kept_bytes_ = 0;
  std::size_t kept_blocks_ = 0;
};

}  // namespace wavegrid::cuda
