// Reads, writes and filters texels by Vulkan's rules, a vector of lanes at a time. Outside an image
// a read gives zeros and a write is dropped.
#include <algorithm>

#include "engine/ops/handlers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/ops/vector_images.cpp"
#include <hwy/foreach_target.h>
// The rest must follow foreach_target.h.
#include "engine/ops/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {
namespace {

using Word = hn::Vec<Words>;
using Int = hn::Vec<Ints>;
using Float = hn::Vec<Floats>;

// These are plain arrays, since std::array would drop the vectors' attributes.
struct Position {
  Int axes[3];  // NOLINT
};
/// As a kernel sees it: the bits of floats or of integers.
struct Texel {
  Word channels[4];  // NOLINT
};
struct alignas(64) Spill {
  std::array<uint32_t, word_lanes> words;
};

class View {
 public:
  explicit View(const Descriptor& descriptor)
      : texture(descriptor.texture),
        memory_(descriptor.memory),
        format_(info_of(texture.format)),
        bits_(static_cast<uint32_t>(8 * size_of(format_.stored))),
        bytes_(bits_ / 8 * format_.channels) {}

  bool has_floats() const { return is_float(format_.texel); }

  HWY_INLINE Word offset_of(const Position& position) const {
    const Words d;
    auto inside = hn::FirstN(d, word_lanes);
    Word index = hn::Zero(d);
    for (size_t axis = 3; axis-- > 0;) {
      const Word at = hn::BitCast(d, position.axes[axis]);
      const Word size = hn::Set(d, texture.size[axis]);
      inside = hn::And(inside, hn::Lt(at, size));
      index = hn::MulAdd(index, size, at);
    }
    return hn::IfThenElse(inside, hn::Mul(index, hn::Set(d, bytes_)), hn::Set(d, out_of_bounds));
  }

  HWY_INLINE Texel read(const Position& position, uint32_t active) const {
    const Words d;
    Spill offsets;  // NOLINT: stored to next
    hn::Store(offset_of(position), d, offsets.words.data());
    Texel texel{{hn::Zero(d), hn::Zero(d), hn::Zero(d),
                 has_floats() ? hn::BitCast(d, hn::Set(Floats(), 1)) : hn::Set(d, 1)}};
    Word word = hn::Zero(d);
    for (uint32_t channel = 0; channel < format_.channels; ++channel) {
      const uint32_t first_bit = channel * bits_;
      if (first_bit % 32 == 0 && memory_.size >= bytes_) {
        const Reach reach = reach_of(first_bit / 8);
        word = bytes_ == 1   ? load_vector<std::uint8_t>(reach, offsets.words.data(), active)
               : bytes_ == 2 ? load_vector<std::uint16_t>(reach, offsets.words.data(), active)
                             : load_vector<uint32_t>(reach, offsets.words.data(), active);
      }
      texel.channels[channel] =
          decode(hn::ShiftLeftSame(word, static_cast<int>(32 - bits_ - first_bit % 32)));
    }
    return texel;
  }

  HWY_INLINE void write(const Position& position, uint32_t active, const Texel& texel) const {
    if (memory_.size < bytes_) return;
    const Words d;
    Spill offsets;  // NOLINT: stored to next
    hn::Store(offset_of(position), d, offsets.words.data());
    Word word = hn::Zero(d);
    for (uint32_t channel = 0; channel < format_.channels; ++channel) {
      const uint32_t first_bit = channel * bits_;
      word = hn::Or(word, hn::ShiftLeftSame(encode(texel.channels[channel]),
                                            static_cast<int>(first_bit % 32)));
      if ((first_bit + bits_) % 32 != 0 && channel + 1 < format_.channels) continue;
      Spill values;  // NOLINT
      hn::Store(word, d, values.words.data());
      const auto store = bytes_ == 1   ? store_vector<std::uint8_t>
                         : bytes_ == 2 ? store_vector<std::uint16_t>
                                       : store_vector<uint32_t>;
      store(reach_of(first_bit / 32 * 4), offsets.words.data(), active, values.words.data());
      word = hn::Zero(d);
    }
  }

  Texture texture;

 private:
  Reach reach_of(uint32_t byte) const { return {memory_.data + byte, memory_.size - bytes_}; }
  uint32_t largest() const { return ~0U >> (32 - bits_); }

  /// From a channel at the top of a word.
  HWY_INLINE Word decode(Word top) const {
    const Words d;
    const auto spare = static_cast<int>(32 - bits_);
    if (is_signed_integer(format_.stored)) {
      return hn::BitCast(d, hn::ShiftRightSame(hn::BitCast(Ints(), top), spare));
    }
    const Word bits = hn::ShiftRightSame(top, spare);
    if (format_.stored == ScalarType::float16) return hn::BitCast(d, from_halves(bits));
    if (!format_.normalized()) return bits;
    return hn::BitCast(d, hn::Div(hn::ConvertTo(Floats(), hn::BitCast(Ints(), bits)),
                                  hn::Set(Floats(), static_cast<float>(largest()))));
  }

  HWY_INLINE Word encode(Word channel) const {
    const Words d;
    const Floats floats;
    const Float value = hn::BitCast(floats, channel);
    if (format_.stored == ScalarType::float16) return to_halves(value);
    if (format_.normalized()) {
      const Float unit =
          hn::IfThenElseZero(hn::Gt(value, hn::Zero(floats)), hn::Min(value, hn::Set(floats, 1)));
      return hn::BitCast(
          d, hn::NearestInt(hn::Mul(unit, hn::Set(floats, static_cast<float>(largest())))));
    }
    if (!is_signed_integer(format_.stored)) return hn::Min(channel, hn::Set(d, largest()));
    const Int most = hn::Set(Ints(), static_cast<std::int32_t>(largest() / 2));
    return hn::And(hn::BitCast(d, hn::Clamp(hn::BitCast(Ints(), channel), hn::Not(most), most)),
                   hn::Set(d, largest()));
  }

  Region memory_;
  FormatInfo format_;
  uint32_t bits_;   // of a channel
  uint32_t bytes_;  // of a texel
};

HWY_INLINE Int modulo(Int at, std::int32_t size) {
  const Int rest = hn::Mod(at, hn::Set(Ints(), size));
  return hn::IfNegativeThenElse(rest, hn::Add(rest, hn::Set(Ints(), size)), rest);
}

HWY_INLINE Int wrap(Sampler::Address address, Int at, std::int32_t size) {
  const Ints d;
  if (address == Sampler::Address::border) return at;
  if (address == Sampler::Address::clamp) return hn::Clamp(at, hn::Zero(d), hn::Set(d, size - 1));
  if (address == Sampler::Address::repeat) return modulo(at, size);
  const Int there_and_back = modulo(at, 2 * size);
  return hn::Min(there_and_back, hn::Sub(hn::Set(d, 2 * size - 1), there_and_back));
}

/// Far beyond any image, and safe to make an integer of.
HWY_INLINE Float bounded(Float value) {
  const Floats d;
  return hn::IfThenZeroElse(hn::IsNaN(value),
                            hn::Clamp(value, hn::Set(d, -0x1p30F), hn::Set(d, 0x1p30F)));
}

/// The operands of one vector of lanes that all have the same descriptors.
struct Batch {
  const Column* operands;
  size_t chunk;
  size_t lane;
  uint32_t active;

  template <class D>
  HWY_INLINE hn::Vec<D> get(D d, size_t operand) const {
    return load(d, operands[operand], chunk, lane);
  }
  HWY_INLINE Position position(size_t first) const {
    return {{get(Ints(), first), get(Ints(), first + 1), get(Ints(), first + 2)}};
  }
  HWY_INLINE void give(Word vector, uint32_t* column) const {
    uint32_t* const at = column + chunk + lane;
    hn::Store(hn::IfThenElse(mask_of(Words(), active), vector, hn::Load(Words(), at)), Words(), at);
  }
};

/// Calls `body(view, sampler, batch)`. The first `descriptors` operands name an image and a
/// sampler.
template <size_t count, size_t descriptors, class Body>
HWY_INLINE void for_each_batch(const Step& step, const Frame& frame, const Body& body) {
  std::array<Column, count> in;
  for (size_t i = 0; i < count; ++i) {
    in[i] = count <= 4 ? frame.operand(step, i) : frame.listed_operand(step, i);
  }
  uint32_t viewed = in[0].template get<uint32_t>(frame.active.first());
  View view(frame.group->descriptor(viewed));
  for_each_chunk(frame, Column::all, [&](size_t chunk) HWY_ATTR {
    for (size_t lane = 0; lane < chunk_lanes; lane += word_lanes) {
      for (uint32_t rest = frame.active.chunk(chunk) >> lane & whole_vector; rest != 0;) {
        Batch batch{in.data(), chunk, lane, rest};
        const size_t leader = chunk + lane + hwy::Num0BitsBelowLS1Bit_Nonzero32(rest);
        std::array<uint32_t, descriptors> numbers{};
        for (size_t i = 0; i < descriptors; ++i) {
          numbers[i] = in[i].template get<uint32_t>(leader);
          batch.active &= bits_of(hn::Eq(batch.get(Words(), i), hn::Set(Words(), numbers[i])));
        }
        if (numbers[0] != viewed) view = View(frame.group->descriptor(viewed = numbers[0]));
        body(view, frame.group->descriptor(numbers.back()).sampler, batch);
        rest &= ~batch.active;
      }
    }
  });
}

HWY_INLINE void give(const Step& step, Frame& frame, const Batch& batch, const Texel& texel) {
  batch.give(texel.channels[0], frame.result(step).make_varying<uint32_t>());
  for (size_t channel = 1; channel < 4; ++channel)
    batch.give(texel.channels[channel], frame.part(channel));
}

void texel_offset(const Step& step, Frame& frame) {
  for_each_batch<4, 1>(
      step, frame, [&](const View& view, const Sampler&, const Batch& batch) HWY_ATTR {
        batch.give(view.offset_of(batch.position(1)), frame.result(step).make_varying<uint32_t>());
      });
}

void image_read(const Step& step, Frame& frame) {
  for_each_batch<4, 1>(step, frame,
                       [&](const View& view, const Sampler&, const Batch& batch) HWY_ATTR {
                         give(step, frame, batch, view.read(batch.position(1), batch.active));
                       });
}

void image_write(const Step& step, Frame& frame) {
  const Words d;
  for_each_batch<8, 1>(
      step, frame, [&](const View& view, const Sampler&, const Batch& batch) HWY_ATTR {
        view.write(batch.position(1), batch.active,
                   {{batch.get(d, 4), batch.get(d, 5), batch.get(d, 6), batch.get(d, 7)}});
      });
}

/// Its operands after the descriptors are three coordinates, and three shifts in texels.
Texel sample(const View& view, const Sampler& sampler, const Batch& batch, Filtering how) {
  const Floats d;
  const Texture& texture = view.texture;
  const bool blends =
      sampler.filter == Sampler::Filter::linear && view.has_floats() && how.gathers == 0;
  const bool straddles = blends || how.gathers != 0;
  Position sides[2] = {batch.position(5), batch.position(5)};  // NOLINT
  Float weights[3] = {hn::Zero(d), hn::Zero(d), hn::Zero(d)};  // NOLINT
  for (size_t axis = 0; axis < 3 && axis <= texture.dimensions; ++axis) {
    const auto size = static_cast<std::int32_t>(std::clamp(texture.size[axis], 1U, 1U << 29));
    if (axis == texture.dimensions) {  // the layer
      sides[0].axes[axis] =
          wrap(Sampler::Address::clamp, hn::NearestInt(bounded(batch.get(d, 2 + axis))), size);
      break;
    }
    const Float scaled = hn::Mul(batch.get(d, 2 + axis),
                                 hn::Set(d, sampler.normalized ? static_cast<float>(size) : 1));
    const Float at = bounded(hn::Sub(scaled, hn::Set(d, straddles ? 0.5F : 0)));
    const Int first = hn::Add(hn::ConvertTo(Ints(), hn::Floor(at)), sides[0].axes[axis]);
    weights[axis] = hn::Sub(at, hn::Floor(at));
    sides[0].axes[axis] = wrap(sampler.address, first, size);
    if (straddles)
      sides[1].axes[axis] = wrap(sampler.address, hn::Add(first, hn::Set(Ints(), 1)), size);
  }

  Texel result{{hn::Zero(Words()), hn::Zero(Words()), hn::Zero(Words()), hn::Zero(Words())}};
  for (size_t corner = 0; corner < (straddles ? size_t{1} << texture.dimensions : 1); ++corner) {
    Position position = sides[0];
    Float share = hn::Set(d, 1);
    for (size_t axis = 0; axis < texture.dimensions; ++axis) {
      const bool is_next = (corner >> axis & 1) != 0;
      position.axes[axis] = sides[is_next ? 1 : 0].axes[axis];
      share = hn::Mul(share, is_next ? weights[axis] : hn::Sub(hn::Set(d, 1), weights[axis]));
    }
    const Texel texel = view.read(position, batch.active);
    if (!straddles) return texel;
    constexpr std::array<size_t, 4> gathered_as{3, 2, 0, 1};
    if (!blends) result.channels[gathered_as[corner % 4]] = texel.channels[how.channel % 4];
    for (size_t channel = 0; blends && channel < 4; ++channel) {
      // A texel with no share must not add its infinity.
      const Float part = hn::IfThenZeroElse(
          hn::Eq(share, hn::Zero(d)), hn::Mul(share, hn::BitCast(d, texel.channels[channel])));
      result.channels[channel] =
          hn::BitCast(Words(), hn::Add(hn::BitCast(d, result.channels[channel]), part));
    }
  }
  return result;
}

void image_sample(const Step& step, Frame& frame) {
  for_each_batch<8, 2>(
      step, frame, [&](const View& view, const Sampler& sampler, const Batch& batch) HWY_ATTR {
        give(step, frame, batch, sample(view, sampler, batch, step.immediate.as<Filtering>()));
      });
}

Handler images(const Variant& variant) {
  switch (variant.op) {
    case Op::texel_offset: return texel_offset;
    case Op::image_read: return image_read;
    case Op::image_write: return image_write;
    case Op::image_sample: return image_sample;
    default: return nullptr;
  }
}

}  // namespace
}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wavegrid::engine {

HWY_EXPORT(images);

Handler vector_image_handler(const Variant& variant) {
  return HWY_DYNAMIC_DISPATCH(images)(variant);
}

}  // namespace wavegrid::engine
#endif
