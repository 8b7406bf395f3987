// Takes a module the way that loading a .spv does, then through Vulkan's rewrites, and runs it on
// the engine.
#include "compile/compiler.hpp"
#include "engine/engine.hpp"
#include "engine/identity.hpp"
#include "runtime/requirements.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/validate.hpp"
#include "target.hpp"

namespace wavegrid::fuzz {
namespace {

compile::Compiled load(const Source& source) {
  static const DeviceInfo device = engine::describe("cpu");
  compile::CachedFrontEnd front_end(DiskCache(""));
  compile::Compiled kernel =
      compile::Compiler(source, {}, {.spirv_minor = 6, .is_engine = true}, front_end)
          .build(std::nullopt, 32);
  detail::check_features(kernel, device);
  detail::check_limits(kernel, device.limits);
  for (const Parameter& parameter : kernel.signature.parameters)
    kernel.signature.describe(parameter);
  return kernel;
}

/// `choices` picks among the forms of `place_in_grid`, since validating them all would be slow.
void rewrite_for_vulkan(const compile::Compiled& kernel, std::size_t choices) {
  spirv::PlaceOptions options{.group_size = kernel.shape.size,
                              .guard = (choices & 1) != 0,
                              .max_push_constant_bytes = (choices & 2) != 0 ? 256U : 0U};
  std::vector<const Resource*> descriptors;
  for (const Resource& resource : kernel.signature.resources) {
    if (!resource.used) continue;
    if (resource.kind == Resource::Kind::push_constants) {
      options.push_constant_bytes = static_cast<std::uint32_t>(resource.size);
    } else {
      descriptors.push_back(&resource);
    }
  }
  options.free_binding = static_cast<std::uint32_t>(descriptors.size());

  spirv::Module module = kernel.module;
  spirv::renumber_bindings(module, descriptors);
  spirv::emulate_match(module);
  spirv::request_reconvergence(module);
  spirv::set_group_size(module, kernel.shape.size);
  spirv::place_in_grid(module, options);
  must("after the rewrites", [&] { spirv::validate(serialize(module)); });
}

/// Every slot is both a small buffer or image and an array of two such. Their words are small
/// numbers, and addresses of the same memory.
void run_on_engine(const compile::Compiled& kernel, std::uint32_t choices) {
  const std::uint32_t width = 4U << choices % 6;
  const Extent size = kernel.shape.size;
  const engine::Code code = engine::compile(kernel.module, {size, width});
  constexpr std::uint32_t words = 256;
  std::vector<std::uint32_t> memory(words + engine::Region::slack / 4);
  for (std::uint32_t i = 0; i < words; ++i) memory[i] = i % 2 != 0 ? 1 : i % 7 * 8;
  const engine::Region region{reinterpret_cast<std::byte*>(memory.data()), 4 * words};
  const engine::Descriptor descriptor{
      .memory = region,
      .texture = {engine::texel_format(static_cast<Format>(choices % 30)),
                  {4, 3, 2},
                  1 + choices % 3,
                  1 + choices % 2},
      .sampler = engine::sampler_state({.address = static_cast<Sampler::Address>(choices % 4)}),
      .element_count = 2};
  const std::vector descriptors(code.slots.size() + 2, descriptor);
  const std::array allocations{engine::Region{}, region};
  const EngineOptions options{.schedule = static_cast<Schedule>(choices / 6 % 3),
                              .seed = choices,
                              .max_steps = 200'000,
                              .print = [](std::string_view) {}};
  static engine::ThreadPool pool;
  try {
    engine::run(code,
                {geometry::tile(Threads{size.x + 1, size.y, size.z}, size), descriptors,
                 allocations, options},
                pool);
  } catch (const Error& error) {
    if (!std::string_view(error.what()).starts_with("stopped after")) throw;
  }
}

void lower(spirv::Module module) {
  if (module.minor != 4) return;
  spirv::lower_version(module);
  spirv::is_valid(serialize(module));
}

}  // namespace
}  // namespace wavegrid::fuzz

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace wavegrid;
  const Source source{Language::spirv, std::string(data, data + size), "input.spv"};
  fuzz::accepts([&] {
    const compile::Compiled kernel = fuzz::load(source);
    if (!spirv::has_empty_array(kernel.module)) {
      fuzz::rewrite_for_vulkan(kernel, kernel.module.generator);
      fuzz::lower(kernel.module);
    }
    fuzz::run_on_engine(kernel, kernel.module.generator >> 2);
  });
  return 0;
}
