// The instructions that look into descriptors: arrays of them, sizes, and images.
#include <algorithm>

#include "engine/ops/frame.hpp"
#include "engine/ops/handlers.hpp"
#include "engine/ops/texture.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

const Descriptor& descriptor_at(const Frame& frame, Column numbers, size_t lane) {
  static const Descriptor none;
  const std::span<const Descriptor> all = frame.group->launch.descriptors;
  return numbers.get<uint32_t>(lane) < all.size() ? all[numbers.get<uint32_t>(lane)] : none;
}

void element(const Step& step, Frame& frame) {
  const Column arrays = frame.operand(step, 0);
  const Column indices = frame.operand(step, 1);
  frame.each_lane(step, arrays.varying | indices.varying, [&](size_t lane) {
    const Descriptor& array = descriptor_at(frame, arrays, lane);
    const auto index = indices.get<uint32_t>(lane);
    return index < array.element_count ? array.first_element + index : out_of_bounds;
  });
}

void region_size(const Step& step, Frame& frame) {
  const Column numbers = frame.operand(step, 0);
  frame.each_lane(step, numbers.varying,
                  [&](size_t lane) { return descriptor_at(frame, numbers, lane).memory.size; });
}

void image_size(const Step& step, Frame& frame) {
  const Column numbers = frame.operand(step, 0);
  frame.each_lane(step, numbers.varying, [&](size_t lane) {
    return descriptor_at(frame, numbers, lane).texture.size[step.immediate.as<uint32_t>()];
  });
}

/// Calls `body(lane, view)` for each active lane.
template <class Body>
void for_each_view(const Frame& frame, Column numbers, const Body& body) {
  const Descriptor* current = &descriptor_at(frame, numbers, frame.active.first());
  TextureView view(*current);
  frame.active.for_each([&](size_t lane) {
    if (numbers.varying != 0 && &descriptor_at(frame, numbers, lane) != current) {
      current = &descriptor_at(frame, numbers, lane);
      view = TextureView(*current);
    }
    body(lane, view);
  });
}

template <size_t count>
std::array<Column, count> operands_of(const Step& step, const Frame& frame) {
  std::array<Column, count> columns;
  for (size_t i = 0; i < count; ++i) {
    columns[i] = count <= 4 ? frame.operand(step, i) : frame.listed_operand(step, i);
  }
  return columns;
}

Position position_at(const Column* axes, size_t lane) {
  return {axes[0].get<std::int32_t>(lane), axes[1].get<std::int32_t>(lane),
          axes[2].get<std::int32_t>(lane)};
}

void give(const Step& step, Frame& frame, size_t lane, const Texel& texel) {
  frame.result(step).make_varying<uint32_t>()[lane] = texel[0];
  for (size_t channel = 1; channel < 4; ++channel) frame.part(channel)[lane] = texel[channel];
}

void texel_offset(const Step& step, Frame& frame) {
  const auto in = operands_of<4>(step, frame);
  auto* const out = frame.result(step).make_varying<uint32_t>();
  for_each_view(frame, in[0], [&](size_t lane, const TextureView& view) {
    out[lane] = view.offset_of(position_at(&in[1], lane));
  });
}

void image_read(const Step& step, Frame& frame) {
  const auto in = operands_of<4>(step, frame);
  for_each_view(frame, in[0], [&](size_t lane, const TextureView& view) {
    give(step, frame, lane, view.read(position_at(&in[1], lane)));
  });
}

void image_write(const Step& step, Frame& frame) {
  const auto in = operands_of<8>(step, frame);
  for_each_view(frame, in[0], [&](size_t lane, const TextureView& view) {
    view.write(position_at(&in[1], lane), {in[4].get<uint32_t>(lane), in[5].get<uint32_t>(lane),
                                           in[6].get<uint32_t>(lane), in[7].get<uint32_t>(lane)});
  });
}

void image_sample(const Step& step, Frame& frame) {
  const auto in = operands_of<8>(step, frame);
  for_each_view(frame, in[0], [&](size_t lane, const TextureView& view) {
    give(step, frame, lane,
         view.sample(descriptor_at(frame, in[1], lane).sampler,
                     {in[2].get<float>(lane), in[3].get<float>(lane), in[4].get<float>(lane)},
                     position_at(&in[5], lane), step.immediate.as<Filtering>()));
  });
}

}  // namespace

Handler descriptor_handler(const Variant& variant) {
  switch (variant.op) {
    case Op::descriptor: return element;
    case Op::region_size: return region_size;
    case Op::image_size: return image_size;
    case Op::texel_offset: return texel_offset;
    case Op::image_read: return image_read;
    case Op::image_write: return image_write;
    case Op::image_sample: return image_sample;
    default: return nullptr;
  }
}

}  // namespace wavegrid::engine
