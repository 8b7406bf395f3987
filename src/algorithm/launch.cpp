#include "algorithm/launch.hpp"

#include <algorithm>

#include "runtime/state.hpp"
#include "support/arithmetic.hpp"

namespace wavegrid::algorithm {

using std::size_t;
using std::uint32_t;
using std::uint64_t;

Buffer<uint32_t> make_scratch(const Device& device, uint64_t words, const Length& length) {
  auto scratch = device.allocate<uint32_t>(header_words + words);
  if (length) scratch.slice(length_word, 1).copy_from(length->slice(0, 1));
  return scratch;
}

bool is_aligned(const AnyBuffer& slice) {
  return detail::Access::range(slice).offset % 16 == 0;
}

Launch::Launch(Device device, Program program, const Tuning& tuning)
    : device_(std::move(device)), program_(std::move(program)), tuning_(tuning) {
  constants_.reserve(24);
  arguments_.reserve(16);
  bound_.reserve(8);
  // Nothing is known of what a user's type and code need.
  if (program_.user_code.empty()) program_.max_registers = tuning.max_registers;
  set("items", tuning.items);
  set("max_spins", tuning.max_spins);
}

void Launch::pass_wide(const char* name, uint64_t bits) {
  pass({name, {bits & max_uint32, bits >> 32}});
}

void Launch::set_key_type(const ElementType& type) {
  set("key_bytes", type.size);
  set("signed_keys", type.scalar && is_signed_integer(*type.scalar));
  set("float_keys", type.scalar && is_float(*type.scalar));
}

void Launch::bind(const std::string& name, const AnyBuffer& slice, size_t unit,
                  bool may_take_quads) {
  const Limits& limits = device_.info().limits;
  // Kernels load up to 16 bytes at once.
  size_t before = detail::Access::range(slice).offset % std::max(limits.buffer_alignment, 16U);
  if (before % unit != 0 || before + slice.size_bytes() > limits.max_buffer_bytes) before = 0;
  if (may_take_quads) is_aligned_ &= before % 16 == 0 && slice.size() >= 4;
  pass({name, detail::Access::with_bytes_before(slice, before)});
  pass({"first_" + name, before / unit});
}

void Launch::read(const std::string& name, const AnyBuffer& slice, size_t unit) {
  if (slice.empty()) return;
  bind(name, slice, unit, true);
  bound_.push_back(name);
}

void Launch::write(const std::string& name, const AnyBuffer& slice, size_t unit,
                   bool may_take_quads) {
  if (slice.empty()) return;
  bind(name, slice, unit, may_take_quads);
  bound_.insert(scratch_.empty() ? bound_.begin() : bound_.end(), name);
}

void Launch::read_whole(const std::string& name, const AnyBuffer& buffer) {
  pass({name, Buffer<std::byte>(buffer)});
  bound_.push_back(name);
}

void Launch::use_scratch(const Buffer<uint32_t>& scratch, bool has_length) {
  scratch_ = scratch;
  pass({"scratch", Buffer<std::byte>(scratch)});
  bound_.insert(bound_.begin(), "scratch");
  set("has_length", has_length);
}

void Launch::use_length(const Length& length) {
  if (length) use_scratch(make_scratch(device_, 0, length), true);
}

void Launch::use_look_back(uint64_t tiles, uint32_t bits, const Length& length) {
  const uint64_t words = divide_up(bits, 30);
  const uint64_t stride = round_up(words, 8);
  set("status_words", words);
  set("status_stride", stride);
  use_scratch(make_scratch(device_, tiles * stride, length), length.has_value());
}

void Launch::write_count(const Count& count) {
  if (bound_.size() < device_.info().limits.max_buffers) {
    write("count", count.slice(0, 1));
  } else {
    count_from_scratch_ = count.slice(0, 1);
  }
}

void Launch::dispatch(Grid grid, uint32_t step) {
  set("aligned", is_aligned_);
  set("step", step);
  set("tickets", tuning_.tickets && step == 0);
  const Kernel kernel = library_kernel(device_, program_, tuning_.threads, constants_, bound_);
  constants_.erase(constants_.end() - 3, constants_.end());
  kernel(grid, arguments_, {.zero_rest = true});
}

void Launch::run(Grid grid, uint32_t step) {
  dispatch(grid, step);
  if (!count_from_scratch_.empty()) count_from_scratch_.copy_from(scratch_.slice(0, 1));
}

void Launch::run_chain(uint64_t tiles, bool repeatable) {
  if (!repeatable) return run(Groups{tiles});
  dispatch(Groups{tiles}, 1);
  dispatch(Groups{1}, 2);
  run(Groups{tiles}, 3);
}

}  // namespace wavegrid::algorithm
