#include "engine/ops/texture.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>

#include "support/half.hpp"

namespace wavegrid::engine {
namespace {

using std::int64_t;
using std::size_t;
using std::uint32_t;

int64_t modulo(int64_t value, int64_t size) {
  return (value % size + size) % size;
}

int64_t wrap(Sampler::Address address, int64_t at, int64_t size) {
  switch (address) {
    case Sampler::Address::clamp: return std::clamp<int64_t>(at, 0, size - 1);
    case Sampler::Address::repeat: return modulo(at, size);
    case Sampler::Address::mirror:
      return std::min(modulo(at, 2 * size), 2 * size - 1 - modulo(at, 2 * size));
    case Sampler::Address::border: break;
  }
  return at;
}

/// Far beyond any image, and safe to make an integer of.
float bounded(float value) {
  return std::isnan(value) ? 0 : std::clamp(value, -0x1p40F, 0x1p40F);
}

}  // namespace

TextureView::TextureView(const Descriptor& descriptor)
    : memory_(descriptor.memory),
      texture_(descriptor.texture),
      format_(info_of(texture_.format)),
      channel_bytes_(size_of(format_.stored)) {}

uint32_t TextureView::offset_of(const Position& position) const {
  std::uint64_t index = 0;
  for (size_t axis = 3; axis-- > 0;) {
    if (position[axis] < 0 || position[axis] >= texture_.size[axis]) return out_of_bounds;
    index = index * texture_.size[axis] + static_cast<std::uint64_t>(position[axis]);
  }
  const std::uint64_t bytes = channel_bytes_ * format_.channels;
  return (index + 1) * bytes <= memory_.size ? static_cast<uint32_t>(index * bytes) : out_of_bounds;
}

Texel TextureView::decode(const std::byte* bytes) const {
  Texel texel{0, 0, 0, is_float(format_.texel) ? std::bit_cast<uint32_t>(1.0F) : 1};
  const auto spare = static_cast<uint32_t>(32 - 8 * channel_bytes_);
  for (size_t channel = 0; channel < format_.channels; ++channel) {
    uint32_t bits = 0;
    std::memcpy(&bits, bytes + channel * channel_bytes_, sizeof bits);  // regions have slack
    bits &= ~0U >> spare;
    if (format_.normalized()) {
      bits = std::bit_cast<uint32_t>(static_cast<float>(bits) / static_cast<float>(~0U >> spare));
    } else if (format_.stored == ScalarType::float16) {
      bits = std::bit_cast<uint32_t>(static_cast<float>(from_half(bits)));
    } else if (is_signed_integer(format_.stored)) {
      bits = static_cast<uint32_t>(static_cast<std::int32_t>(bits << spare) >> spare);
    }
    texel[channel] = bits;
  }
  return texel;
}

Texel TextureView::read(const Position& position) const {
  static constexpr std::array<std::byte, 20> zeros{};
  const uint32_t offset = offset_of(position);
  return decode(offset != out_of_bounds ? memory_.data + offset : zeros.data());
}

void TextureView::write(const Position& position, const Texel& texel) const {
  const uint32_t offset = offset_of(position);
  if (offset == out_of_bounds) return;
  const uint32_t largest = ~0U >> (32 - 8 * channel_bytes_);
  for (size_t channel = 0; channel < format_.channels; ++channel) {
    uint32_t bits = texel[channel];
    const auto value = std::bit_cast<float>(bits);
    if (format_.normalized()) {
      const float unit = value > 0 ? std::min(value, 1.0F) : 0;
      bits = static_cast<uint32_t>(std::lrint(unit * static_cast<float>(largest)));
    } else if (format_.stored == ScalarType::float16) {
      bits = to_half(value);
    } else if (is_signed_integer(format_.stored)) {
      const auto most = static_cast<std::int32_t>(largest / 2);
      bits = static_cast<uint32_t>(std::clamp(static_cast<std::int32_t>(bits), -most - 1, most));
    } else {
      bits = std::min(bits, largest);
    }
    std::memcpy(memory_.data + offset + channel * channel_bytes_, &bits, channel_bytes_);
  }
}

Texel TextureView::fetch(const Sampler& sampler, Position position) const {
  for (size_t axis = 0; axis < texture_.dimensions; ++axis) {
    position[axis] = wrap(sampler.address, position[axis], texture_.size[axis]);
  }
  return read(position);
}

Texel TextureView::sample(const Sampler& sampler, const std::array<float, 3>& coordinate,
                          const Position& shift, Filtering how) const {
  if (texture_.size.volume() == 0) return {};
  const size_t dimensions = texture_.dimensions;
  const bool blends = sampler.filter == Sampler::Filter::linear && is_float(format_.texel);
  Position corner{};
  std::array<float, 3> weight{};
  for (size_t axis = 0; axis < dimensions; ++axis) {
    const float scale = sampler.normalized ? static_cast<float>(texture_.size[axis]) : 1;
    const float at = bounded(coordinate[axis] * scale - (blends || how.gathers != 0 ? 0.5F : 0));
    corner[axis] = static_cast<int64_t>(std::floor(at)) + shift[axis];
    weight[axis] = at - std::floor(at);
  }
  if (dimensions < 3) {
    corner[dimensions] = std::clamp<int64_t>(std::llrint(bounded(coordinate[dimensions])), 0,
                                             int64_t{texture_.size[dimensions]} - 1);
  }
  if (how.gathers != 0) {
    const auto at = [&](int x, int y) {
      return fetch(sampler, {corner[0] + x, corner[1] + y, corner[2]})[how.channel % 4];
    };
    return {at(0, 1), at(1, 1), at(1, 0), at(0, 0)};
  }
  if (!blends) return fetch(sampler, corner);

  std::array<float, 4> sum{};
  for (size_t neighbour = 0; neighbour < size_t{1} << dimensions; ++neighbour) {
    Position position = corner;
    float share = 1;
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const bool is_next = (neighbour >> axis & 1) != 0;
      position[axis] += is_next ? 1 : 0;
      share *= is_next ? weight[axis] : 1 - weight[axis];
    }
    if (share == 0) continue;
    const auto texel = std::bit_cast<std::array<float, 4>>(fetch(sampler, position));
    for (size_t channel = 0; channel < 4; ++channel) sum[channel] += share * texel[channel];
  }
  return std::bit_cast<Texel>(sum);
}

}  // namespace wavegrid::engine
