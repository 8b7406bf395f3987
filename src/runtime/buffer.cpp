#include <wavegrid/buffer.hpp>

#include <algorithm>
#include <cstring>

#include "runtime/state.hpp"
#include "runtime/witness.hpp"
#include "support/fail.hpp"

namespace wavegrid {

using detail::Access;

namespace {

backend::Device& backend_of(const AnyBuffer& buffer) {
  return Access::state(buffer).device->backend();
}

detail::Witness* witness_of(const AnyBuffer& buffer) {
  return Access::state(buffer).device->context->witness.get();
}

void check_same_size(const char* what, std::size_t bytes, const AnyBuffer& buffer) {
  if (bytes == buffer.size_bytes()) return;
  fail("{} has {} bytes and the buffer has {}; use slice() to move only a part", what, bytes,
       buffer.size_bytes());
}

}  // namespace

AnyBuffer Access::make_buffer(std::shared_ptr<Allocation> allocation, std::size_t bytes,
                              ElementType type) {
  AnyBuffer buffer(type);
  buffer.allocation_ = std::move(allocation);
  buffer.bytes_ = bytes;
  return buffer;
}

detail::Allocation& Access::state(const AnyBuffer& buffer) {
  if (!buffer.allocation_)
    fail("this buffer has no memory; get one from Device::allocate or upload");
  return *buffer.allocation_;
}

backend::Range Access::range(const AnyBuffer& buffer) {
  return {state(buffer).memory.get(), buffer.offset_, buffer.bytes_};
}

Buffer<std::byte> Access::with_bytes_before(AnyBuffer slice, std::size_t bytes) {
  slice.offset_ -= bytes;
  slice.bytes_ += bytes;
  return Buffer<std::byte>(slice);
}

Device AnyBuffer::device() const {
  return Access::make<Device>(Access::state(*this).device);
}

AnyBuffer AnyBuffer::slice(std::size_t first, std::size_t count) const {
  if (first > size() || count > size() - first) {
    fail("a slice of {} elements from element {} does not fit a buffer of {}", count, first,
         size());
  }
  AnyBuffer part = *this;
  part.offset_ += first * type_.size;
  part.bytes_ = count * type_.size;
  return part;
}

AnyBuffer AnyBuffer::as(ElementType type) const {
  if (type.size == 0 || bytes_ % type.size != 0) {
    fail("a buffer of {} bytes is not a whole number of {}-byte elements", bytes_, type.size);
  }
  AnyBuffer view = *this;
  view.type_ = type;
  return view;
}

void AnyBuffer::upload_bytes(std::span<const std::byte> source) const {
  check_same_size("the source", source.size(), *this);
  if (empty()) return;
  backend_of(*this).upload(Access::range(*this), source.data());
  if (detail::Witness* const witness = witness_of(*this)) witness->uploaded(Access::range(*this));
}

void AnyBuffer::download_bytes(std::span<std::byte> target) const {
  check_same_size("the target", target.size(), *this);
  if (!empty()) backend_of(*this).download(Access::range(*this), target.data());
  if (detail::Witness* const witness = allocation_ ? witness_of(*this) : nullptr) {
    witness->downloaded(Access::range(*this), type_, target);
  }
}

void AnyBuffer::fill_bytes(std::span<const std::byte> element) const {
  if (element.size() != type_.size) {
    fail("a fill takes one element of {} bytes, and {} were given", type_.size, element.size());
  }
  if (empty()) return;
  std::vector<std::byte> pattern;
  for (int i = 0; i < 4; ++i) pattern.insert(pattern.end(), element.begin(), element.end());
  if (offset_ % 4 == 0 && bytes_ % 4 == 0 &&
      std::equal(pattern.begin() + 4, pattern.end(), pattern.begin())) {
    std::uint32_t word = 0;
    std::memcpy(&word, pattern.data(), sizeof word);
    backend_of(*this).fill(Access::range(*this), word);
    return;
  }
  slice(0, 1).upload_bytes(element);
  for (std::size_t done = 1; done < size(); done *= 2) {
    const std::size_t count = std::min(done, size() - done);
    slice(done, count).copy_from(slice(0, count));
  }
}

void AnyBuffer::copy_from(const AnyBuffer& source) const {
  check_same_size("the source", source.bytes_, *this);
  if (empty()) return;
  if (source.device() != device()) fail("a copy cannot cross devices; download, then upload");
  if (overlaps(source)) fail("a copy's source and target overlap; copy through another buffer");
  backend_of(*this).copy(Access::range(source), Access::range(*this));
  if (detail::Witness* const witness = witness_of(*this)) {
    witness->copied(Access::range(source), Access::range(*this));
  }
}

std::uint64_t AnyBuffer::address() const {
  const DeviceInfo& info = backend_of(*this).info();
  if (!info.has("bufferDeviceAddress")) {
    fail("{} lacks the feature bufferDeviceAddress; pass the buffer as a buffer parameter",
         info.name);
  }
  return allocation_->memory->address() + offset_;
}

bool AnyBuffer::overlaps(const AnyBuffer& other) const {
  return allocation_ == other.allocation_ &&
         std::max(offset_, other.offset_) <
             std::min(offset_ + bytes_, other.offset_ + other.bytes_);
}

}  // namespace wavegrid
