// The part of reflection that is about images, samplers and texel buffers.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <wavegrid/signature.hpp>

#include "spirv/constants.hpp"
#include "spirv/index.hpp"

namespace wavegrid::spirv {

/// What a descriptor of this type is, if wavegrid cannot bind it, as in "a cube image". Else null.
const char* unsupported_descriptor(const Index& index, const Instruction& type);

/// The kind and the image type of a supported descriptor that is no block.
Resource opaque_descriptor(const Index& index, const Instruction& type);

/// A Sampling, in terms of variables.
struct SampledPair {
  struct Part {
    Id variable = Id::none;
    std::optional<std::uint32_t> element = {};

    auto operator<=>(const Part&) const = default;
  };

  Part image;
  Part sampler;
  bool offsets_or_projects = false;
  bool compares_depth = false;

  auto operator<=>(const SampledPair&) const = default;
};

/// Follows each sampling instruction back through loads and calls to the variables that it uses.
std::vector<SampledPair> sampled_pairs(const Index& index, const Constants& constants);

}  // namespace wavegrid::spirv
