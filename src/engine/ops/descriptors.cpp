// The instructions that look into descriptors: arrays of them, and sizes.
#include "engine/ops/frame.hpp"
#include "engine/ops/handlers.hpp"

namespace wavegrid::engine {
namespace {

using std::size_t;
using std::uint32_t;

void element(const Step& step, Frame& frame) {
  const Column arrays = frame.operand(step, 0);
  const Column indices = frame.operand(step, 1);
  frame.each_lane(step, arrays.varying | indices.varying, [&](size_t lane) {
    const Descriptor& array = frame.group->descriptor(arrays.get<uint32_t>(lane));
    const auto index = indices.get<uint32_t>(lane);
    return index < array.element_count ? array.first_element + index : out_of_bounds;
  });
}

void region_size(const Step& step, Frame& frame) {
  const Column numbers = frame.operand(step, 0);
  frame.each_lane(step, numbers.varying, [&](size_t lane) {
    return frame.group->region(step.immediate.as<Space>(), numbers.get<uint32_t>(lane)).size;
  });
}

/// Axis 3 counts a texel's channels.
void image_size(const Step& step, Frame& frame) {
  const Column numbers = frame.operand(step, 0);
  const Column levels = frame.operand(step, 1);
  frame.each_lane(step, numbers.varying | levels.varying, [&](size_t lane) {
    const Texture& texture = frame.group->descriptor(numbers.get<uint32_t>(lane)).texture;
    const Extent size = texture.level(levels.get<uint32_t>(lane)).size;
    const auto axis = step.immediate.as<uint32_t>();
    return axis < 3 ? size[axis] : uint32_t{info_of(texture.format).channels};
  });
}

void image_levels(const Step& step, Frame& frame) {
  const Column numbers = frame.operand(step, 0);
  frame.each_lane(step, numbers.varying, [&](size_t lane) {
    return frame.group->descriptor(numbers.get<uint32_t>(lane)).texture.levels;
  });
}

}  // namespace

Handler descriptor_handler(const Variant& variant) {
  switch (variant.op) {
    case Op::descriptor: return element;
    case Op::region_size: return region_size;
    case Op::image_size: return image_size;
    case Op::image_levels: return image_levels;
    default: return nullptr;
  }
}

}  // namespace wavegrid::engine
