// Reads and writes texels by Vulkan's rules, a vector of lanes at a time. Outside an image a read
// gives zeros and a write is dropped.
#if defined(WAVEGRID_ENGINE_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVEGRID_ENGINE_TEXELS_INL
#undef WAVEGRID_ENGINE_TEXELS_INL
#else
#define WAVEGRID_ENGINE_TEXELS_INL
#endif

#include <bit>

#include "engine/ops/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {

using Word = hn::Vec<Words>;
using Int = hn::Vec<Ints>;
using Float = hn::Vec<Floats>;

// These are plain arrays, since std::array would drop the vectors' attributes. Where speed
// matters they are never copied whole: GCC does that in halves of vectors, and the next load
// stalls.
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

/// Replaces each lane of up to four vectors by a scalar function of that lane of all of them.
template <class Function>
HWY_NOINLINE void convert_each(Texel& vectors, uint32_t active, const Function& function) {
  std::array<Spill, 4> spills;  // NOLINT: stored to next
  for (size_t i = 0; i < 4; ++i) hn::Store(vectors.channels[i], Words(), spills[i].words.data());
  for (; active != 0; active &= active - 1) {
    const size_t lane = hwy::Num0BitsBelowLS1Bit_Nonzero32(active);
    Colour words{};
    for (size_t i = 0; i < 4; ++i) words[i] = spills[i].words[lane];
    words = function(words);
    for (size_t i = 0; i < 4; ++i) spills[i].words[lane] = words[i];
  }
  for (size_t i = 0; i < 4; ++i) vectors.channels[i] = hn::Load(Words(), spills[i].words.data());
}

/// One level of an image.
class View {
 public:
  using Number = TexelInfo::Number;
  using Border = SamplerState::Border;

  View(const Descriptor& descriptor, uint32_t level)
      : descriptor_(&descriptor),
        format_(&info_of(descriptor.texture.format)),
        size_(descriptor.texture.size),
        bytes_(format_->bytes),
        one_(has_floats() ? std::bit_cast<uint32_t>(1.0F) : 1),
        is_packed_(format_->bits[0] != 32 && !format_->is_rare()),
        is_unusual_(format_->is_rare() || descriptor.texture.swizzle != Texture::unswizzled) {
    const Region memory = descriptor.memory;
    if (memory.size >= bytes_) reach_ = {memory.data, memory.size - bytes_};
    if (level == 0) return;
    const Texture::Level found = descriptor.texture.level(level);
    size_ = found.size;
    start_ = static_cast<uint32_t>(found.first_texel * bytes_);
  }

  const Descriptor& descriptor() const { return *descriptor_; }
  const Extent& size() const { return size_; }
  bool has_floats() const { return format_->has_floats(); }

  HWY_INLINE Word offset_of(const Position& position) const {
    const Words d;
    auto inside = hn::FirstN(d, word_lanes);
    Word index = hn::Zero(d);
    HWY_UNROLL(3)
    for (size_t rest = 3; rest > 0; --rest) {
      const size_t axis = rest - 1;
      const Word at = hn::BitCast(d, position.axes[axis]);
      const Word size = hn::Set(d, size_[axis]);
      inside = hn::And(inside, hn::Lt(at, size));
      index = hn::MulAdd(index, size, at);
    }
    return hn::IfThenElse(inside, hn::MulAdd(index, hn::Set(d, bytes_), hn::Set(d, start_)),
                          hn::Set(d, out_of_bounds));
  }

  HWY_INLINE Texel read(const Position& position, uint32_t active,
                        Border border = Border::transparent) const {
    const Words d;
    Spill offsets;  // NOLINT: stored to next
    hn::Store(offset_of(position), d, offsets.words.data());
    const uint32_t* const at = offsets.words.data();
    Texel texel{{hn::Zero(d), hn::Zero(d), hn::Zero(d), one()}};
    if (HWY_LIKELY(reach_.base != nullptr)) {
      if (bytes_ < 4) {
        texel.channels[0] = bytes_ == 1 ? load_vector<std::uint8_t>(reach_, at, active)
                                        : load_vector<std::uint16_t>(reach_, at, active);
      }
      for (size_t word = 0; word < bytes_ / 4; ++word) {
        texel.channels[word] = load_vector<uint32_t>(reach_of(word), at, active);
      }
    }
    if (is_packed_) decode(texel);
    if (HWY_UNLIKELY(is_unusual_ || border != Border::transparent)) {
      finish(texel, offsets, active, border);
    }
    return texel;
  }

  HWY_INLINE void write(const Position& position, uint32_t active, Texel&& texel) const {
    if (reach_.base == nullptr) return;
    if (is_packed_) {
      encode(texel);
    } else if (HWY_UNLIKELY(format_->is_rare())) {
      convert_each(texel, active,
                   [&](const Colour& colour) { return encode_texel(*format_, colour); });
    }
    Spill offsets;  // NOLINT: stored to next
    hn::Store(offset_of(position), Words(), offsets.words.data());
    const auto store = [&](auto stored, size_t word) HWY_ATTR {
      Spill values;  // NOLINT
      hn::Store(texel.channels[word], Words(), values.words.data());
      store_vector<decltype(stored)>(reach_of(word), offsets.words.data(), active,
                                     values.words.data());
    };
    if (bytes_ == 1) store(std::uint8_t{}, 0);
    if (bytes_ == 2) store(std::uint16_t{}, 0);
    for (size_t word = 0; word < bytes_ / 4; ++word) store(uint32_t{}, word);
  }

 private:
  /// Of that word of each texel.
  Reach reach_of(size_t word) const { return {reach_.base + 4 * word, reach_.last}; }
  HWY_INLINE Word one() const { return hn::Set(Words(), one_); }

  /// Replaces a texel's words by its channels. `convert` gets each at the top of a word, and how
  /// many bits are below it.
  template <class Convert>
  HWY_INLINE void unpack(Texel& texel, const Convert& convert) const {
    const Word low = texel.channels[0];
    const Word high = texel.channels[1];
    HWY_UNROLL(4)
    for (size_t channel = 0; channel < 4; ++channel) {
      if (channel == format_->channels) break;
      const int first_bit = format_->first_bit[channel];
      const int spare = 32 - format_->bits[channel];
      const Word top = hn::ShiftLeftSame(first_bit < 32 ? low : high, spare - first_bit % 32);
      texel.channels[channel] = hn::BitCast(Words(), convert(top, spare));
    }
  }

  /// The reverse. `convert` gets each channel, and the mask of the bits that it may fill.
  template <class Convert>
  HWY_INLINE void pack(Texel& texel, const Convert& convert) const {
    Word low = hn::Zero(Words());
    Word high = low;
    HWY_UNROLL(4)
    for (size_t channel = 0; channel < 4; ++channel) {
      if (channel == format_->channels) break;
      const int first_bit = format_->first_bit[channel];
      const Word code = convert(texel.channels[channel], ~0U >> (32 - format_->bits[channel]));
      const Word placed = hn::ShiftLeftSame(code, first_bit % 32);
      if (first_bit < 32) {
        low = hn::Or(low, placed);
      } else {
        high = hn::Or(high, placed);
      }
    }
    texel.channels[0] = low;
    texel.channels[1] = high;
  }

  HWY_INLINE void decode(Texel& texel) const {
    const auto natural = [](Word top, int spare)
                             HWY_ATTR { return hn::ShiftRightSame(top, spare); };
    const auto whole = [](Word top, int spare)
                           HWY_ATTR { return hn::ShiftRightSame(hn::BitCast(Ints(), top), spare); };
    const auto fraction = [](Int value, uint32_t largest) HWY_ATTR {
      return hn::Div(hn::ConvertTo(Floats(), value),
                     hn::Set(Floats(), static_cast<float>(largest)));
    };
    switch (format_->number) {
      case Number::uint: return unpack(texel, natural);
      case Number::sint: return unpack(texel, whole);
      case Number::unorm:
        return unpack(texel, [&](Word top, int spare) HWY_ATTR {
          return fraction(hn::BitCast(Ints(), natural(top, spare)), ~0U >> spare);
        });
      case Number::snorm:
        return unpack(texel, [&](Word top, int spare) HWY_ATTR {
          return hn::Max(fraction(whole(top, spare), ~0U >> spare >> 1), hn::Set(Floats(), -1));
        });
      default:
        return unpack(texel,
                      [](Word top, int) HWY_ATTR { return from_halves(hn::ShiftRight<16>(top)); });
    }
  }

  HWY_INLINE void encode(Texel& texel) const {
    const Words d;
    const Floats floats;
    const auto scaled = [&](Word channel, float least, uint32_t by) HWY_ATTR {
      const Float value = hn::BitCast(floats, channel);
      const Float unit = hn::IfThenZeroElse(
          hn::IsNaN(value), hn::Clamp(value, hn::Set(floats, least), hn::Set(floats, 1)));
      return hn::BitCast(d, hn::NearestInt(hn::Mul(unit, hn::Set(floats, static_cast<float>(by)))));
    };
    switch (format_->number) {
      case Number::uint:
        return pack(texel, [&](Word channel, uint32_t mask)
                               HWY_ATTR { return hn::Min(channel, hn::Set(d, mask)); });
      case Number::sint:
        return pack(texel, [&](Word channel, uint32_t mask) HWY_ATTR {
          const Int most = hn::Set(Ints(), static_cast<std::int32_t>(mask / 2));
          const Int held = hn::Clamp(hn::BitCast(Ints(), channel), hn::Not(most), most);
          return hn::And(hn::BitCast(d, held), hn::Set(d, mask));
        });
      case Number::unorm:
        return pack(texel,
                    [&](Word channel, uint32_t mask) HWY_ATTR { return scaled(channel, 0, mask); });
      case Number::snorm:
        return pack(texel, [&](Word channel, uint32_t mask) HWY_ATTR {
          return hn::And(scaled(channel, -1, mask / 2), hn::Set(d, mask));
        });
      default:
        return pack(texel, [&](Word channel, uint32_t)
                               HWY_ATTR { return to_halves(hn::BitCast(floats, channel)); });
    }
  }

  /// The steps of a read that few need.
  HWY_NOINLINE void finish(Texel& texel, const Spill& offsets, uint32_t active,
                           Border border) const {
    const Words d;
    if (format_->is_rare()) {
      convert_each(texel, active,
                   [&](const Colour& words) { return decode_rare_texel(*format_, words[0]); });
      if (format_->channels < 4) texel.channels[3] = one();
    }
    if (border != Border::transparent) {
      const auto outside = hn::Eq(hn::Load(d, offsets.words.data()), hn::Set(d, out_of_bounds));
      for (size_t i = border == Border::white ? 0 : 3; i < format_->channels; ++i) {
        texel.channels[i] = hn::IfThenElse(outside, one(), texel.channels[i]);
      }
    }
    const Texel plain = texel;
    for (size_t i = 0; i < 4; ++i) {
      const Swizzle from = descriptor_->texture.swizzle[i];
      texel.channels[i] = from <= Swizzle::alpha  ? plain.channels[static_cast<size_t>(from)]
                          : from == Swizzle::zero ? hn::Zero(d)
                                                  : one();
    }
  }

  const Descriptor* descriptor_;
  const TexelInfo* format_;
  Extent size_;
  uint32_t start_ = 0;  // in bytes
  uint32_t bytes_;      // of a texel
  uint32_t one_;
  bool is_packed_;  // its channels are not whole words, and are converted in vectors
  bool is_unusual_;
  Reach reach_;
};

}  // namespace wavegrid::engine::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
