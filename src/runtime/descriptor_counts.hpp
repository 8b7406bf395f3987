// Whether a device can bind as many descriptors as a kernel uses. In both functions, `lengths` has
// for each of the signature's resources how many descriptors it is.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <wavegrid/device_info.hpp>
#include <wavegrid/signature.hpp>

namespace wavegrid::detail {

/// The fewest that any launch binds: one for an array whose length the launch decides.
std::vector<std::uint32_t> least_lengths(const Signature& signature);

bool descriptors_fit(const Signature& signature, std::span<const std::uint32_t> lengths,
                     const Limits& limits);

void check_descriptor_counts(const Signature& signature, std::span<const std::uint32_t> lengths,
                             const Limits& limits);

}  // namespace wavegrid::detail
