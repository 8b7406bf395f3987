#pragma once

namespace wavegrid {

/// How a kernel reads a sampled image between its texels and past its edges. It is a plain value,
/// which suits every device.
struct Sampler {
  enum class Filter { nearest, linear };
  /// Along every axis. The border is all zeros.
  enum class Address { clamp, repeat, mirror, border };

  Filter filter = Filter::linear;
  Address address = Address::clamp;
  bool normalized = true;  ///< Coordinates run from 0 to 1, not from 0 to the image's size.

  bool operator==(const Sampler&) const = default;
};

}  // namespace wavegrid
