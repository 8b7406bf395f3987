// What the host and the translated kernel agree on.
#include <algorithm>

#include "port/cuda/cuda.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::port::cuda {
namespace {

/// CUDA takes 4 KiB of parameters, and 64 buffers with their sizes take 1 KiB.
constexpr std::uint64_t max_block_bytes = 2560;

bool asks_lengths(const spirv::Module& module) {
  return std::ranges::any_of(module.functions, [](const spirv::Instructions& function) {
    return std::ranges::count(function, spv::Op::OpArrayLength, &spirv::Instruction::op) != 0;
  });
}

}  // namespace

void check_language(Language language) {
  if (language == Language::slang || language == Language::hlsl) return;
  fail("CUDA takes kernels in Slang or HLSL, and this one is {}; port it, or run it on Vulkan",
       language == Language::glsl ? "GLSL" : "SPIR-V");
}

void check_parameters(const Signature& signature) {
  for (const wavegrid::Parameter& parameter : signature.parameters) {
    const Resource& resource = signature.resources[parameter.resource];
    if (!parameter.used || parameter.field || resource.kind == Resource::Kind::buffer) continue;
    fail(
        "CUDA takes no images, samplers or texel buffers, and {} is one ({}); keep the data in a "
        "buffer, or run the kernel on Vulkan",
        quote(signature.short_name(parameter)), signature.describe(parameter));
  }
}

std::vector<Parameter> parameters_of(const Kernel& kernel, const Form& form) {
  using enum Parameter::Kind;
  const bool has_sizes = form.robust || asks_lengths(kernel.module);
  const std::vector<Resource>& resources = kernel.signature.resources;
  std::vector<Parameter> parameters;
  for (std::uint32_t i = 0; i < resources.size(); ++i) {
    if (!resources[i].used || resources[i].kind != Resource::Kind::buffer) continue;
    parameters.push_back({resources[i].count ? table : pointer, i});
    if (has_sizes && !resources[i].count) parameters.push_back({size, i});
  }
  std::uint64_t room = max_block_bytes;
  for (std::uint32_t i = 0; i < resources.size(); ++i) {
    if (!resources[i].used || resources[i].kind == Resource::Kind::buffer) continue;
    const std::uint64_t bytes = round_up(resources[i].size, 16);
    parameters.push_back({bytes <= room ? block : block_pointer, i});
    if (bytes <= room) room -= bytes;
  }
  if (form.launch == Launch::threads || form.launch == Launch::placed)
    parameters.push_back({thread_count});
  if (form.launch == Launch::placed) parameters.push_back({first_group});
  if (form.launch == Launch::indirect) parameters.push_back({group_counts});
  return parameters;
}

/// A slice of whole elements has this if its allocation has 16.
std::uint32_t alignment_of(const Resource& resource) {
  std::uint64_t alignment = 1;
  for (const BufferType& view : resource.views) {
    const std::uint64_t sizes = view.element.size | view.header.size | 16;
    alignment = std::max(alignment, sizes & (~sizes + 1));
  }
  return static_cast<std::uint32_t>(alignment);
}

}  // namespace wavegrid::port::cuda
