#include "engine/ops/scalar_memory.hpp"

#include "engine/ops/handlers.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

/// Calls `body(lane, address or null)` for the active lanes of a chunk.
template <class Body>
void for_each_address(const Step& step, const Frame& frame, size_t chunk, const Body& body) {
  const auto access = step.immediate.as<Access>();
  const Column numbers = frame.operand(step, 0);
  const uint32_t* const offsets = frame.operand(step, 1).at<uint32_t>(chunk);
  Region region = frame.group->region(access.space, numbers.get<uint32_t>(chunk));
  for (uint32_t rest = frame.active.chunk(chunk); rest != 0; rest &= rest - 1) {
    const auto lane = static_cast<size_t>(std::countr_zero(rest));
    if (numbers.varying != 0) {
      region = frame.group->region(access.space, numbers.get<uint32_t>(chunk + lane));
    }
    body(chunk + lane, locate(region, offsets[lane], access));
  }
}

template <class Stored, class Held>
void load_as(const Step& step, Frame& frame, size_t chunk) {
  Held* const out = frame.result(step).at<Held>(0);
  for_each_address(step, frame, chunk, [&](size_t lane, const std::byte* address) {
    Stored value = 0;
    if (address != nullptr) std::memcpy(&value, address, sizeof value);
    out[lane] = value;
  });
}

template <class Stored, class Held>
void store_as(const Step& step, Frame& frame, size_t chunk) {
  const Column values = frame.operand(step, 2);
  for_each_address(step, frame, chunk, [&](size_t lane, std::byte* address) {
    const auto value = static_cast<Stored>(values.get<Held>(lane));
    if (address != nullptr) std::memcpy(address, &value, sizeof value);
  });
}

template <class T>
void load_private(const Step& step, Frame& frame) {
  const auto access = step.immediate.as<Access>();
  const Column offsets = frame.operand(step, 0);
  T* const out = frame.result(step).make_varying<T>();
  frame.active.for_each([&](size_t lane) {
    const T* const column = private_column<T>(frame, access, offsets.get<uint32_t>(lane));
    out[lane] = column != nullptr ? column[lane] : 0;
  });
}

template <class T>
void store_private(const Step& step, Frame& frame) {
  const auto access = step.immediate.as<Access>();
  const Column offsets = frame.operand(step, 0);
  const Column values = frame.operand(step, 1);
  frame.active.for_each([&](size_t lane) {
    T* const column = private_column<T>(frame, access, offsets.get<uint32_t>(lane));
    if (column != nullptr) column[lane] = values.get<T>(lane);
  });
}

}  // namespace

void load_chunk(const Step& step, Frame& frame, size_t chunk) {
  switch (step.immediate.as<Access>().bytes) {
    case 1: return load_as<std::uint8_t, uint32_t>(step, frame, chunk);
    case 2: return load_as<std::uint16_t, uint32_t>(step, frame, chunk);
    case 4: return load_as<uint32_t, uint32_t>(step, frame, chunk);
    default: return load_as<uint64_t, uint64_t>(step, frame, chunk);
  }
}

void store_chunk(const Step& step, Frame& frame, size_t chunk) {
  switch (step.immediate.as<Access>().bytes) {
    case 1: return store_as<std::uint8_t, uint32_t>(step, frame, chunk);
    case 2: return store_as<std::uint16_t, uint32_t>(step, frame, chunk);
    case 4: return store_as<uint32_t, uint32_t>(step, frame, chunk);
    default: return store_as<uint64_t, uint64_t>(step, frame, chunk);
  }
}

void store_private_words(const Step& step, Frame& frame) {
  store_private<uint32_t>(step, frame);
}

Handler scalar_memory_handler(const Variant& variant) {
  if (!variant.is_wide()) return nullptr;
  if (variant.op == Op::load_private) return load_private<uint64_t>;
  return variant.op == Op::store_private ? store_private<uint64_t> : nullptr;
}

}  // namespace wavegrid::engine
