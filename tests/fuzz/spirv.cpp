// Takes a module the way that loading a .spv does, then through the rewrites of each back end.
#include "backend/cpu/identity.hpp"
#include "compile/compiler.hpp"
#include "runtime/requirements.hpp"
#include "spirv/reflect.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/validate.hpp"
#include "target.hpp"

namespace wavegrid::fuzz {
namespace {

compile::Compiled load(const Source& source) {
  static const DeviceInfo device = cpu::describe("cpu");
  compile::CachedFrontEnd front_end(DiskCache(""));
  compile::Compiled kernel =
      compile::Compiler(source, {}, {.spirv_minor = 6}, front_end).build(std::nullopt, 32);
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
    fuzz::rewrite_for_vulkan(kernel, kernel.module.generator);
    fuzz::lower(kernel.module);
  });
  return 0;
}
