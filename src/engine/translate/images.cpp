// Images and texel buffers.
#include <bit>

#include "engine/texture.hpp"
#include "engine/translate/translator.hpp"
#include "support/fail.hpp"

namespace wavegrid::engine {
namespace {

using enum spv::Op;
using Extra = spv::ImageOperandsMask;
using std::size_t;
using std::uint32_t;

/// The id that goes with one of the image operands whose mask is at `at`, or none.
Id extra_operand(const Instruction& instruction, size_t at, Extra which) {
  const uint32_t mask = at < instruction.operands.size() ? instruction.word(at) : 0;
  const auto bit = static_cast<uint32_t>(which);
  if ((mask & bit) == 0) return Id::none;
  constexpr uint32_t with_an_id = 0x3ff;  // up to MakeTexelVisible; a gradient has two
  const uint32_t earlier = mask & (bit - 1);
  const int ids = std::popcount(earlier & with_an_id) +
                  std::popcount(earlier & static_cast<uint32_t>(Extra::Grad));
  return instruction.id(at + 1 + static_cast<size_t>(ids));
}

Id either_operand(const Instruction& instruction, size_t at, Extra first, Extra second) {
  const Id id = extra_operand(instruction, at, first);
  return id != Id::none ? id : extra_operand(instruction, at, second);
}

struct Shape {
  size_t dimensions;
  size_t axes;  ///< With the one that counts layers or faces.
  bool is_cube;
};

Shape shape_of(const spirv::Index& index, const Type& type) {
  using enum spv::Dim;
  const Instruction* image = &index[type.op == OpTypePointer ? type.inner().id : type.id];
  if (image->op == OpTypeSampledImage) image = &index[image->id(0)];
  const auto dim = image->as<spv::Dim>(1);
  const bool is_layered = image->word(3) != 0;
  const char* const refused = dim > Cube && dim != Buffer ? "a rectangle image or an attachment"
                              : dim == Cube && is_layered ? "a layered cube image"
                              : image->word(4) != 0       ? "a multisampled image"
                              : index[image->id(0)].word(0) == 64 ? "an image of 64-bit numbers"
                                                                  : nullptr;
  if (refused != nullptr) fail("it uses {}, which the engine does not support", refused);
  const size_t dimensions = dim == Dim3D ? 3 : dim == Dim2D || dim == Cube ? 2 : 1;
  return {dimensions, std::min<size_t>(dimensions + (is_layered || dim == Cube ? 1 : 0), 3),
          dim == Cube};
}

/// The face of a cube that a direction points at.
class Face {
 public:
  Face(Builder& build, const Reals& direction) : build_(build) {
    const Real zero = direction[0](0);
    Real longest = direction[0].magnitude();
    for (size_t axis = 0; axis < 3; ++axis) {
      const Real face = zero(2.0 * static_cast<double>(axis));
      const Real signed_face = (face + zero(1)).where(direction[axis] < zero, face);
      number_ = axis == 0
                    ? signed_face.value()
                    : number().where(direction[axis].magnitude() < longest, signed_face).value();
      longest = longest.apply(Op::fmax, direction[axis].magnitude());
    }
    local_ = turned(direction);
  }

  Real number() const { return {build_, number_}; }
  /// From 0 to 1 across it.
  Real coordinate(size_t axis) const { return half() * local_[axis] / local_[2] + half(); }
  /// How fast those change when the direction changes by `step`.
  Reals gradient(const Reals& step) const {
    const Reals change = turned(step);
    const auto along = [&](size_t axis) {
      return half() * (change[axis] - local_[axis] * change[2] / local_[2]) / local_[2];
    };
    return {along(0), along(1)};
  }

 private:
  Real half() const { return number()(0.5); }

  Reals turned(const Reals& vector) const {
    Reals local = vector;
    for (size_t face = 0; face < cube_faces.size(); ++face) {
      const Value is_earlier = number() < number()(static_cast<double>(face));
      for (size_t i = 0; i < 3; ++i) {
        const auto [axis, sign] = cube_faces[face][i];
        local[i] = local[i].where(is_earlier, sign > 0 ? vector[axis] : -vector[axis]);
      }
    }
    return local;
  }

  Builder& build_;
  Value number_ = Value::none;
  Reals local_;  // the direction along its x, its y and its normal
};

/// The level of detail at which the longer gradient spans one texel.
Real level_for(Builder& build, Value image, const std::array<Reals, 2>& gradients) {
  const auto squared = [&](Reals gradient) {
    for (uint32_t axis = 0; axis < gradient.size(); ++axis) {
      const Value size = build.emit(Op::image_size, {image, build.word(0)}, Immediate(axis));
      gradient[axis] = gradient[axis] * Real(build, build(Op::unsigned_to_float, size));
    }
    return dot(gradient, gradient);
  };
  const Real first = squared(gradients[0]);
  const Real longer = first.apply(Op::fmax, squared(gradients[1]));
  return longer.apply(Math::log2, longer) * longer(0.5);
}

}  // namespace

/// The descriptor, level 0, and three integer coordinates.
Values Translator::coordinates(const Instruction& instruction, Id offset) {
  Values place(5, build_.word(0));
  place[0] = scalar(instruction, 0, 0);
  for (size_t axis = 0; axis < shape_of(index_, type_of(instruction, 0)).axes; ++axis) {
    const Type& type = type_of(instruction, 1);
    place[2 + axis] = resized(build_, scalar(instruction, 1, axis), type.bits, 32, type.is_signed);
    if (offset != Id::none && axis < object(offset).scalars.size()) {
      place[2 + axis] = build_(Op::add, place[2 + axis], object(offset).scalars[axis]);
    }
  }
  return place;
}

Values Translator::sample(const Instruction& instruction) {
  const bool gathers = instruction.op == OpImageGather;
  const size_t extras = gathers ? 3 : 2;
  const Shape shape = shape_of(index_, type_of(instruction, 0));
  if (extra_operand(instruction, extras, Extra::MinLod) != Id::none) {
    fail("it samples with a least level of detail, which the engine does not support");
  }
  Reals at;
  for (size_t axis = 0; axis < shape.axes; ++axis) {
    at.push_back(real(instruction, 1, axis));
    if (instruction.op == OpImageSampleProjExplicitLod)
      at.back() = at.back() / real(instruction, 1, shape.axes);
  }
  std::optional<Face> face;
  if (shape.is_cube) {
    face.emplace(build_, at);
    at = {face->coordinate(0), face->coordinate(1), face->number()};
  }
  Values operands = object(instruction, 0).scalars;
  operands.resize(9, build_.word(0));
  for (size_t axis = 0; axis < at.size(); ++axis) operands[2 + axis] = at[axis].value();

  // Whichever of these two it has comes first after the mask.
  if (extra_operand(instruction, extras, Extra::Lod) != Id::none) {
    operands[8] = real(instruction, extras + 1, 0).value();
  } else if (extra_operand(instruction, extras, Extra::Grad) != Id::none) {
    std::array<Reals, 2> gradients;
    for (size_t i = 0; i < gradients.size(); ++i) {
      for (size_t axis = 0; axis < (face ? 3 : shape.dimensions); ++axis) {
        gradients[i].push_back(real(instruction, extras + 1 + i, axis));
      }
      if (face) gradients[i] = face->gradient(gradients[i]);
    }
    operands[8] = level_for(build_, operands[0], gradients).value();
  }

  const Filtering how{gathers, static_cast<std::uint8_t>(gathers ? literal(instruction.id(2)) : 0),
                      shape.is_cube};
  const auto take = [&](Id offsets, size_t first, size_t count) {
    for (size_t axis = 0; axis < count && axis < 3; ++axis) {
      operands[5 + axis] = object(offsets).scalars.at(first + axis);
    }
    return build_.with_parts(build_.emit(Op::image_sample, operands, Immediate(how)), 4);
  };
  // With an offset for each texel, each is the corner of a gather of its own.
  if (const Id four = either_operand(instruction, extras, Extra::ConstOffsets, Extra::Offsets);
      four != Id::none) {
    return each(instruction, [&](size_t i) { return take(four, 2 * i, 2)[3]; });
  }
  const Id offset = either_operand(instruction, extras, Extra::ConstOffset, Extra::Offset);
  return take(offset, 0, offset != Id::none ? object(offset).scalars.size() : 0);
}

Translator::Outcome Translator::images(const Instruction& instruction) {
  Builder& build = build_;
  const auto as_result = [&](const Values& texel) {
    const Type& type = result_type(instruction);
    return each(instruction, [&](size_t i) {
      return type.is_float ? Real(build, texel.at(i)).store(type.bits)
                           : resized(build, texel.at(i), 32, type.bits, type.is_signed);
    });
  };
  switch (instruction.op) {
    case OpSampledImage: return Values{scalar(instruction, 0), scalar(instruction, 1)};
    case OpImage: return Values{scalar(instruction, 0, 0)};
    case OpImageQueryLevels: return as_result({build(Op::image_levels, scalar(instruction, 0))});
    case OpImageQuerySize:
    case OpImageQuerySizeLod: {
      const Value level = instruction.op == OpImageQuerySize ? build.word(0) : word(instruction, 1);
      Values size;
      for (uint32_t axis = 0; axis < 3; ++axis) {
        size.push_back(
            build.emit(Op::image_size, {scalar(instruction, 0), level}, Immediate(axis)));
      }
      return as_result(size);
    }
    case OpImageTexelPointer:
      return Values{scalar(instruction, 0, 0),
                    build.emit(Op::texel_offset, coordinates(instruction, Id::none))};
    case OpImageFetch:
    case OpImageRead: {
      Values place = coordinates(instruction,
                                 either_operand(instruction, 2, Extra::ConstOffset, Extra::Offset));
      if (extra_operand(instruction, 2, Extra::Lod) != Id::none) place[1] = word(instruction, 3);
      const Watched watched = probe_texel(instruction, place);
      return suspect_load(as_result(build.with_parts(build.emit(Op::image_read, place), 4)),
                          watched);
    }
    case OpImageWrite: {
      Values operands = coordinates(instruction, Id::none);
      const Type& type = type_of(instruction, 2);
      for (size_t i = 0; i < type.scalars; ++i) {
        operands.push_back(type.is_float ? real(instruction, 2, i).value()
                                         : resized(build, scalar(instruction, 2, i), type.bits, 32,
                                                   type.is_signed));
      }
      operands.resize(9, build.word(0));
      probe_texel(instruction, operands);
      build.emit(Op::image_write, operands);
      return Values{};
    }
    case OpImageSampleExplicitLod:
    case OpImageSampleProjExplicitLod:
    case OpImageGather: return as_result(sample(instruction));
    default: return std::nullopt;
  }
}

}  // namespace wavegrid::engine
