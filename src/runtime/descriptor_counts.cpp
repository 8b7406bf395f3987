#include "runtime/descriptor_counts.hpp"

#include <algorithm>
#include <array>

#include "support/fail.hpp"

namespace wavegrid::detail {
namespace {

using Kind = Resource::Kind;

template <class... Kinds>
constexpr std::uint32_t set_of(Kinds... kinds) {
  return ((1U << static_cast<std::uint32_t>(kinds)) | ...);
}

/// The kinds of descriptor that count against one limit.
struct Pool {
  const char* what;
  std::uint32_t Limits::* limit;
  std::uint32_t kinds;
};

constexpr std::array<Pool, 5> pools{{
    {"buffers", &Limits::max_buffers, set_of(Kind::buffer)},
    {"uniform blocks", &Limits::max_uniform_blocks, set_of(Kind::uniforms)},
    {"images and texel buffers for storage", &Limits::max_images,
     set_of(Kind::image, Kind::storage_texel_buffer)},
    {"sampled images and uniform texel buffers", &Limits::max_sampled_images,
     set_of(Kind::sampled_image, Kind::image_sampler, Kind::uniform_texel_buffer)},
    {"samplers", &Limits::max_samplers, set_of(Kind::sampler, Kind::image_sampler)},
}};

std::uint64_t count_in(const Pool& pool, const Signature& signature,
                       std::span<const std::uint32_t> lengths) {
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const Resource& resource = signature.resources[i];
    if (resource.used && (pool.kinds & set_of(resource.kind)) != 0) count += lengths[i];
  }
  return count;
}

}  // namespace

std::vector<std::uint32_t> least_lengths(const Signature& signature) {
  std::vector<std::uint32_t> lengths;
  lengths.reserve(signature.resources.size());
  for (const Resource& resource : signature.resources)
    lengths.push_back(std::max(resource.count.value_or(1), 1U));
  return lengths;
}

bool descriptors_fit(const Signature& signature, std::span<const std::uint32_t> lengths,
                     const Limits& limits) {
  return std::ranges::all_of(pools, [&](const Pool& pool) {
    return count_in(pool, signature, lengths) <= limits.*pool.limit;
  });
}

void check_descriptor_counts(const Signature& signature, std::span<const std::uint32_t> lengths,
                             const Limits& limits) {
  for (const Pool& pool : pools) {
    const std::uint64_t count = count_in(pool, signature, lengths);
    if (count <= limits.*pool.limit) continue;
    fail("it uses {} {}, and the device's limit is {}; merge some", count, pool.what,
         limits.*pool.limit);
  }
}

}  // namespace wavegrid::detail
