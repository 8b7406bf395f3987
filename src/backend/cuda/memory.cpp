#include "backend/cuda/memory.hpp"

namespace wavegrid::cuda {
namespace {

/// The driver copies other memory aside before it returns.
bool is_read_in_place(const Gpu& gpu, const std::byte* source) {
  PointerAttribute attribute = PointerAttribute::memory_type;
  MemoryType type = MemoryType::unknown;
  void* answer = &type;
  gpu.api.cuPointerGetAttributes(1, &attribute, &answer, reinterpret_cast<Address>(source));
  return type != MemoryType::unknown || gpu.adapter.reads_pageable_memory;
}

/// The current line, unless that may be busy with work that the download does not need.
Line& line_for_download(Context& context, Memory& memory) {
  Line& current = context.current_line();
  for (const Stamp write : {memory.history().write, context.queue.last_write_anywhere()}) {
    if (write.is_pending() && write.line == &current) return current;
  }
  return memory.is_exposed() ? current : context.queue.spare();
}

}  // namespace

Memory::Memory(std::shared_ptr<Context> context, std::uint64_t bytes)
    : context_(std::move(context)), bytes_(bytes) {
  const Turn turn(*context_);
  block_ = context_->heap.allocate(bytes, context_->current_line());
  context_->bytes_allocated += bytes;
}

Memory::Memory(Address start, std::uint64_t bytes, std::shared_ptr<History> history)
    : bytes_(bytes), block_{.address = start}, borrowed_(std::move(history)), is_exposed_(true) {}

Memory::~Memory() {
  if (!context_) return;
  const Turn turn(*context_);
  context_->heap.release(std::move(block_));
}

std::uint64_t Memory::address() const {
  is_exposed_.store(true, std::memory_order_relaxed);
  return block_.address;
}

void upload(Context& context, backend::Range target, const std::byte* source) {
  const Api& api = context.api;
  Line& line = context.current_line();
  History& history = Memory::of(target).history();
  Turn turn(context);
  context.queue.write(context.queue.begin(line), history);
  // The call may take long. An event that is recorded meanwhile may miss it, so it is noted again.
  turn.lock.unlock();
  api.check(api.cuMemcpyHtoDAsync(Memory::start_of(target), source, target.size, line.stream),
            "uploading");
  const bool must_wait = is_read_in_place(context.gpu, source);
  turn.lock.lock();
  context.queue.write(context.queue.begin(line), history);
  if (must_wait) context.queue.wait(line, &turn.lock);
}

void download(Context& context, backend::Range source, std::byte* target) {
  const Api& api = context.api;
  Memory& memory = Memory::of(source);
  Turn turn(context);
  Line& line = line_for_download(context, memory);
  const Stamp write = memory.history().write;
  context.queue.follow(line, write);
  context.queue.follow(line, context.queue.last_write_anywhere());
  turn.lock.unlock();
  api.check(api.cuMemcpyDtoHAsync(target, Memory::start_of(source), source.size, line.stream),
            "downloading");
  turn.lock.lock();
  context.queue.wait(line, &turn.lock);
  if (write.is_pending()) write.line->done = write.tick;
}

void fill(Context& context, Line& line, backend::Range target, std::uint32_t word) {
  context.queue.write(context.queue.begin(line), Memory::of(target).history());
  context.api.check(
      context.api.cuMemsetD32Async(Memory::start_of(target), word, target.size / 4, line.stream),
      "filling a buffer");
}

void copy(Context& context, Line& line, backend::Range source, backend::Range target) {
  const Stamp command = context.queue.begin(line);
  context.queue.read(command, Memory::of(source).history());
  context.queue.write(command, Memory::of(target).history());
  context.api.check(
      context.api.cuMemcpyDtoDAsync(Memory::start_of(target), Memory::start_of(source), source.size,
                                    line.stream),
      "copying a buffer");
}

}  // namespace wavegrid::cuda
