#include "spirv/reflect_images.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "spirv/layout.hpp"

namespace wavegrid::spirv {
namespace {

using enum spv::Op;

// The operands of OpTypeImage.
constexpr std::size_t dim_at = 1;
constexpr std::size_t depth_at = 2;
constexpr std::size_t arrayed_at = 3;
constexpr std::size_t multisampled_at = 4;
constexpr std::size_t sampled_at = 5;
constexpr std::size_t format_at = 6;

/// Nothing for a format that wavegrid lacks, or that is left open.
std::optional<Format> format_of(spv::ImageFormat format) {
  using enum spv::ImageFormat;
  // In the order of Format.
  constexpr std::array formats{
      R8,       Rg8,     Rgba8, R16,    Rg16,    Rgba16, R16f,    Rg16f,    Rgba16f, R32f,
      Rg32f,    Rgba32f, R8ui,  Rg8ui,  Rgba8ui, R16ui,  Rg16ui,  Rgba16ui, R32ui,   Rg32ui,
      Rgba32ui, R8i,     Rg8i,  Rgba8i, R16i,    Rg16i,  Rgba16i, R32i,     Rg32i,   Rgba32i};
  const auto found = std::ranges::find(formats, format);
  if (found == formats.end()) return std::nullopt;
  return static_cast<Format>(found - formats.begin());
}

bool is_among(spv::Op op, std::initializer_list<spv::Op> ops) {
  return std::ranges::find(ops, op) != ops.end();
}

/// What the instruction does with its first operand, if it samples that.
std::optional<SampledPair> as_sampling(const Instruction& instruction) {
  const spv::Op op = instruction.op;
  const bool compares = is_among(
      op, {OpImageSampleDrefImplicitLod, OpImageSampleDrefExplicitLod,
           OpImageSampleProjDrefImplicitLod, OpImageSampleProjDrefExplicitLod, OpImageDrefGather});
  const bool projects = is_among(op, {OpImageSampleProjImplicitLod, OpImageSampleProjExplicitLod});
  if (!compares && !projects &&
      !is_among(op, {OpImageSampleImplicitLod, OpImageSampleExplicitLod, OpImageGather})) {
    return std::nullopt;
  }
  using enum spv::ImageOperandsMask;
  constexpr auto offset_bits = static_cast<std::uint32_t>(ConstOffset | Offset | ConstOffsets);
  const std::size_t mask_at = op == OpImageGather || compares ? 3 : 2;
  const bool offsets =
      mask_at < instruction.operands.size() && (instruction.word(mask_at) & offset_bits) != 0;
  const SampledPair::Part both{instruction.id(0)};
  return SampledPair{both, both, offsets || projects, compares};
}

/// An image and its sampler are followed into each caller together, so that a function which is
/// called with two pairs does not seem to mix them.
class Tracer {
 public:
  Tracer(const Index& index, const Constants& constants) : index_(index), constants_(constants) {
    Parameter next{};
    for (const Instruction* instruction : index.reachable()) {
      if (instruction->op == OpFunction) next = {instruction->result, 0};
      if (instruction->op != OpFunctionParameter) continue;
      parameters_.emplace(instruction->result, next);
      ++next.position;
    }
  }

  std::vector<SampledPair> run() const {
    std::vector<SampledPair> pending;
    for (const Instruction* instruction : index_.reachable()) {
      if (const auto pair = as_sampling(*instruction)) pending.push_back(*pair);
    }
    std::vector<SampledPair> found;
    std::set<SampledPair> seen;
    while (!pending.empty()) {
      SampledPair pair = pending.back();
      pending.pop_back();
      follow(pair.image, 0);
      follow(pair.sampler, 1);
      if (!seen.insert(pair).second) continue;
      const auto parameter = parameters_.find(
          parameters_.contains(pair.image.variable) ? pair.image.variable : pair.sampler.variable);
      if (parameter == parameters_.end()) {
        found.push_back(pair);
        continue;
      }
      for (const Instruction* call : index_.users(parameter->second.function)) {
        if (call->op != OpFunctionCall) continue;
        pending.push_back(pair);
        pass(*call, pending.back().image);
        pass(*call, pending.back().sampler);
      }
    }
    return found;
  }

 private:
  struct Parameter {
    Id function;
    std::size_t position;
  };

  /// Goes back as far as it can within one function. `half` is the operand of OpSampledImage.
  void follow(SampledPair::Part& part, std::size_t half) const {
    for (;;) {
      const Instruction& step = index_[part.variable];
      if (step.is_access_chain() && step.operands.size() > 1) {
        if (const auto element = constants_.find(step.id(1)))
          part.element = static_cast<std::uint32_t>(*element);
      }
      if (step.op == OpSampledImage) {
        part.variable = step.id(half);
      } else if (step.is_access_chain() || is_among(step.op, {OpLoad, OpCopyObject, OpImage})) {
        part.variable = step.id(0);
      } else {
        return;
      }
    }
  }

  void pass(const Instruction& call, SampledPair::Part& part) const {
    const auto parameter = parameters_.find(part.variable);
    if (parameter != parameters_.end()) part.variable = call.id(1 + parameter->second.position);
  }

  const Index& index_;
  const Constants& constants_;
  std::map<Id, Parameter> parameters_;
};

}  // namespace

const char* unsupported_descriptor(const Index& index, const Instruction& type) {
  switch (type.op) {
    case OpTypeSampler: return nullptr;
    case OpTypeSampledImage: return unsupported_descriptor(index, index[type.id(0)]);
    case OpTypeImage: break;
    case OpTypeAccelerationStructureKHR: return "an acceleration structure";
    case OpTypeArray:
    case OpTypeRuntimeArray: return "an array of arrays of descriptors";
    default: return "of an opaque type";
  }
  const auto dim = type.as<spv::Dim>(dim_at);
  if (dim == spv::Dim::Cube) return "a cube image";
  if (dim > spv::Dim::Dim3D && dim != spv::Dim::Buffer) return "a rectangle image or an attachment";
  if (type.word(multisampled_at) != 0) return "a multisampled image";
  if (type.word(depth_at) == 1) return "a depth-comparison image";
  if (type.word(arrayed_at) != 0 && dim > spv::Dim::Dim2D) return "a layered 3D image or buffer";
  const auto format = type.as<spv::ImageFormat>(format_at);
  if (type.word(sampled_at) == 2 && format != spv::ImageFormat::Unknown && !format_of(format))
    return "of a packed, signed-normalized or 64-bit format (unlike rgba8, rgba16f or r32ui)";
  return nullptr;
}

Resource opaque_descriptor(const Index& index, const Instruction& type) {
  using Kind = Resource::Kind;
  if (type.op == OpTypeSampler) return {.kind = Kind::sampler};
  const bool is_combined = type.op == OpTypeSampledImage;
  const Instruction& image = is_combined ? index[type.id(0)] : type;
  const bool is_buffer = image.as<spv::Dim>(dim_at) == spv::Dim::Buffer;
  const bool is_storage = image.word(sampled_at) == 2;
  Kind kind = is_storage ? Kind::image : is_combined ? Kind::image_sampler : Kind::sampled_image;
  // GLSL's samplerBuffer has no sampler, though its type may say so.
  if (is_buffer) kind = is_storage ? Kind::storage_texel_buffer : Kind::uniform_texel_buffer;
  // What is only sampled is converted from any format, whichever one a compiler wrote down.
  return {.kind = kind,
          .image = {.dimensions = is_buffer ? 1 : image.word(dim_at) + 1,
                    .format = is_storage ? format_of(image.as<spv::ImageFormat>(format_at))
                                         : std::nullopt,
                    .texel = scalar_type(index[image.id(0)]),
                    .layered = image.word(arrayed_at) != 0}};
}

std::vector<SampledPair> sampled_pairs(const Index& index, const Constants& constants) {
  return Tracer(index, constants).run();
}

}  // namespace wavegrid::spirv
