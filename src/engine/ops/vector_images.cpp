// The instructions that read, write and filter images, by Vulkan's rules.
#include <algorithm>
#include <bit>

#include "engine/ops/handlers.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/ops/vector_images.cpp"
#include <hwy/foreach_target.h>
// The rest must follow foreach_target.h.
#include "engine/ops/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wavegrid::engine::HWY_NAMESPACE {
namespace {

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

/// Calls `body(view, sampler, batch)`. The first operand names an image, and the second a sampler
/// if the instruction `samples`, or else a level.
template <size_t count, bool samples = false, class Body>
HWY_INLINE void for_each_batch(const Step& step, const Frame& frame, const Body& body) {
  std::array<Column, count> in;
  for (size_t i = 0; i < count; ++i) in[i] = frame.listed_operand(step, i);
  using Names = std::array<uint32_t, 2>;
  const auto names_at = [&](size_t lane) {
    return Names{in[0].template get<uint32_t>(lane), in[1].template get<uint32_t>(lane)};
  };
  const auto view_of = [&](const Names& names) HWY_ATTR {
    return View(frame.group->descriptor(names[0]), samples ? 0 : names[1]);
  };
  const bool lanes_differ = (in[0].varying | in[1].varying) != 0;
  Names names = names_at(frame.active.first());
  View view = view_of(names);
  for_each_chunk(frame, Column::all, [&](size_t chunk) HWY_ATTR {
    for (size_t lane = 0; lane < chunk_lanes; lane += word_lanes) {
      for (uint32_t rest = frame.active.chunk(chunk) >> lane & whole_vector; rest != 0;) {
        Batch batch{in.data(), chunk, lane, rest};
        if (lanes_differ) {
          const Names leader = names_at(chunk + lane + hwy::Num0BitsBelowLS1Bit_Nonzero32(rest));
          for (size_t i = 0; i < leader.size(); ++i) {
            batch.active &= bits_of(hn::Eq(batch.get(Words(), i), hn::Set(Words(), leader[i])));
          }
          if (leader != names) view = view_of(names = leader);
        }
        body(view, frame.group->descriptor(names[1]).sampler, batch);
        rest &= ~batch.active;
      }
    }
  });
}

HWY_INLINE void give(const Step& step, Frame& frame, const Batch& batch, const Texel& texel) {
  batch.give(texel.channels[0], frame.result(step).make_varying<uint32_t>());
  HWY_UNROLL(3)
  for (size_t channel = 1; channel < 4; ++channel)
    batch.give(texel.channels[channel], frame.part(channel));
}

void texel_offset(const Step& step, Frame& frame) {
  for_each_batch<5>(
      step, frame, [&](const View& view, const SamplerState&, const Batch& batch) HWY_ATTR {
        batch.give(view.offset_of(batch.position(2)), frame.result(step).make_varying<uint32_t>());
      });
}

void image_read(const Step& step, Frame& frame) {
  for_each_batch<5>(step, frame,
                    [&](const View& view, const SamplerState&, const Batch& batch) HWY_ATTR {
                      give(step, frame, batch, view.read(batch.position(2), batch.active));
                    });
}

void image_write(const Step& step, Frame& frame) {
  const Words d;
  for_each_batch<9>(
      step, frame, [&](const View& view, const SamplerState&, const Batch& batch) HWY_ATTR {
        view.write(batch.position(2), batch.active,
                   {{batch.get(d, 5), batch.get(d, 6), batch.get(d, 7), batch.get(d, 8)}});
      });
}

HWY_NOINLINE void cross_edges(Position& position, uint32_t active, std::int32_t size) {
  const Words d;
  Texel vectors{{hn::BitCast(d, position.axes[0]), hn::BitCast(d, position.axes[1]),
                 hn::BitCast(d, position.axes[2]), hn::Zero(d)}};
  const Word farthest = hn::Max(vectors.channels[0], vectors.channels[1]);
  active &= bits_of(hn::Ge(farthest, hn::Set(d, static_cast<uint32_t>(size))));
  if (active == 0) return;
  convert_each(vectors, active, [&](const Colour& at) {
    const auto [x, y, face, unused] = std::bit_cast<std::array<std::int32_t, 4>>(at);
    const CubeTexel moved = across_edge({x, y, std::clamp(face, 0, 5)}, size);
    return std::bit_cast<Colour>(std::array{moved[0], moved[1], moved[2], 0});
  });
  for (size_t axis = 0; axis < 3; ++axis)
    position.axes[axis] = hn::BitCast(Ints(), vectors.channels[axis]);
}

/// A texel with no share must not add its infinity.
HWY_INLINE void add_share(Texel& sum, const Texel& texel, Float share) {
  const Floats d;
  HWY_UNROLL(4)
  for (size_t channel = 0; channel < 4; ++channel) {
    const Float part = hn::IfThenZeroElse(hn::Eq(share, hn::Zero(d)),
                                          hn::Mul(share, hn::BitCast(d, texel.channels[channel])));
    sum.channels[channel] =
        hn::BitCast(Words(), hn::Add(hn::BitCast(d, sum.channels[channel]), part));
  }
}

HWY_INLINE Texel zeros() {
  return {{hn::Zero(Words()), hn::Zero(Words()), hn::Zero(Words()), hn::Zero(Words())}};
}

/// Its operands after the descriptors are three coordinates, three shifts in texels, and the level
/// of detail. A cube's coordinates are those on a face, and the face.
Texel sample_level(const View& view, const SamplerState& sampler, Sampler::Filter filter,
                   const Batch& batch, Filtering how) {
  const Floats d;
  const size_t dimensions = view.descriptor().texture.dimensions;
  const auto size_along = [&](size_t axis) {
    return static_cast<std::int32_t>(std::clamp(view.size()[axis], 1U, 1U << 29));
  };
  const bool blends = filter == Sampler::Filter::linear && view.has_floats() && how.gathers == 0;
  const bool straddles = blends || how.gathers != 0;
  Position sides[2] = {batch.position(5), batch.position(5)};  // NOLINT
  Float weights[3] = {hn::Zero(d), hn::Zero(d), hn::Zero(d)};  // NOLINT
  for (size_t axis = 0; axis < 3 && axis <= dimensions; ++axis) {
    const auto size = size_along(axis);
    if (axis == dimensions) {  // the layer
      sides[0].axes[axis] =
          wrap(Sampler::Address::clamp, hn::NearestInt(bounded(batch.get(d, 2 + axis))), size);
      break;
    }
    const Float scaled = hn::Mul(batch.get(d, 2 + axis),
                                 hn::Set(d, sampler.normalized ? static_cast<float>(size) : 1));
    const Float at = bounded(hn::Sub(scaled, hn::Set(d, straddles ? 0.5F : 0)));
    const Int first = hn::Add(hn::ConvertTo(Ints(), hn::Floor(at)), sides[0].axes[axis]);
    weights[axis] = hn::Sub(at, hn::Floor(at));
    const Sampler::Address on_a_cube =
        straddles ? Sampler::Address::border : Sampler::Address::clamp;
    const Sampler::Address address = how.is_cube != 0 ? on_a_cube : sampler.address[axis];
    sides[0].axes[axis] = wrap(address, first, size);
    if (straddles) sides[1].axes[axis] = wrap(address, hn::Add(first, hn::Set(Ints(), 1)), size);
  }

  Texel result = zeros();
  for (size_t corner = 0; corner < (straddles ? size_t{1} << dimensions : 1); ++corner) {
    Position position{{sides[0].axes[0], sides[0].axes[1], sides[0].axes[2]}};
    Float share = hn::Set(d, 1);
    for (size_t axis = 0; axis < dimensions; ++axis) {
      const bool is_next = (corner >> axis & 1) != 0;
      position.axes[axis] = sides[is_next ? 1 : 0].axes[axis];
      share = hn::Mul(share, is_next ? weights[axis] : hn::Sub(hn::Set(d, 1), weights[axis]));
    }
    if (how.is_cube != 0) cross_edges(position, batch.active, size_along(0));
    const Texel texel = view.read(position, batch.active, sampler.border);
    if (!straddles) {
      HWY_UNROLL(4)
      for (size_t channel = 0; channel < 4; ++channel)
        result.channels[channel] = texel.channels[channel];
      break;
    }
    constexpr std::array<size_t, 4> gathered_as{3, 2, 0, 1};
    if (blends) {
      add_share(result, texel, share);
    } else {
      result.channels[gathered_as[corner % 4]] = texel.channels[how.channel % 4];
    }
  }
  return result;
}

/// Gives the results itself, for the lanes that have one filter and one level at a time.
HWY_NOINLINE void sample_levels(const Step& step, Frame& frame, const View& base,
                                const SamplerState& sampler, Batch batch) {
  const Floats d;
  const auto how = step.immediate.as<Filtering>();
  const Descriptor& image = base.descriptor();
  const Float asked = hn::Add(bounded(batch.get(d, 8)), hn::Set(d, sampler.lod_bias));
  const Float lod =
      bounded(hn::Clamp(asked, hn::Set(d, sampler.min_lod), hn::Set(d, sampler.max_lod)));
  const uint32_t minified = bits_of(hn::Gt(lod, hn::Zero(d)));
  const uint32_t last = std::clamp(image.texture.levels, 1U, Texture::max_levels) - 1;
  Float level = hn::Clamp(lod, hn::Zero(d), hn::Set(d, static_cast<float>(last)));
  if (sampler.between_levels == Sampler::Filter::nearest || !base.has_floats()) {
    level = hn::Ceil(hn::Sub(level, hn::Set(d, 0.5F)));
  }
  const Float share = hn::Sub(level, hn::Floor(level));  // of the next level
  const Word finer = hn::BitCast(Words(), hn::ConvertTo(Ints(), level));
  for (uint32_t rest = batch.active; rest != 0; rest &= ~batch.active) {
    const size_t leader = hwy::Num0BitsBelowLS1Bit_Nonzero32(rest);
    const uint32_t number = hn::ExtractLane(finer, leader);
    const bool minifies = (minified >> leader & 1) != 0;
    batch.active =
        rest & (minifies ? minified : ~minified) & bits_of(hn::Eq(finer, hn::Set(Words(), number)));
    const Sampler::Filter filter = minifies ? sampler.minify : sampler.magnify;
    Texel texel = sample_level(View(image, number), sampler, filter, batch, how);
    if ((bits_of(hn::Ne(share, hn::Zero(d))) & batch.active) != 0) {
      Texel sum = zeros();
      add_share(sum, texel, hn::Sub(hn::Set(d, 1), share));
      add_share(sum, sample_level(View(image, number + 1), sampler, filter, batch, how), share);
      texel = sum;
    }
    give(step, frame, batch, texel);
  }
}

void image_sample(const Step& step, Frame& frame) {
  const auto how = step.immediate.as<Filtering>();
  for_each_batch<9, true>(
      step, frame, [&](const View& view, const SamplerState& sampler, const Batch& batch) HWY_ATTR {
        if (how.gathers == 0 &&
            (view.descriptor().texture.levels > 1 || sampler.minify != sampler.magnify)) {
          return sample_levels(step, frame, view, sampler, batch);
        }
        give(step, frame, batch, sample_level(view, sampler, sampler.magnify, batch, how));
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
