// CUDA C++ for a program that launches the kernel itself.
#include <wavegrid/port.hpp>

#include "compile/compiler.hpp"
#include "port/cuda/cuda.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace {

using namespace port::cuda;

/// What every CUDA GPU has.
Limits cuda_limits() {
  Limits limits;
  limits.width = limits.min_width = limits.max_width = 32;
  limits.max_group_threads = 1024;
  limits.max_group_size = {1024, 1024, 64};
  limits.max_shared_bytes = 48 << 10;
  return limits;
}

std::string field_lines(const std::string& name, const Field& field) {
  std::string strides;
  for (const Field::Axis& axis : field.axes)
    strides += text("{} {}", strides.empty() ? ", strides" : " and", axis.stride);
  return text("//        at byte {}: {} {}{}\n", field.offset, field.type_name(), quote(name),
              strides);
}

std::string describe_resource(const Signature& signature, const port::cuda::Parameter& parameter) {
  using enum port::cuda::Parameter::Kind;
  const Resource& resource = signature.resources[parameter.resource];
  std::string lines = parameter.kind == block ? "the struct below, by value\n"
                      : parameter.kind == block_pointer
                          ? "a pointer to the struct below, in device memory\n"
                          : "";
  for (const wavegrid::Parameter& named : signature.parameters) {
    if (named.resource != parameter.resource) continue;
    const std::string name = signature.short_name(named);
    if (named.field) {
      lines += field_lines(name, *named.field);
      continue;
    }
    if (parameter.kind == size) return text("the size of {} in bytes\n", quote(name));
    const BufferType& view = resource.views.front();
    lines += text("{}, {}: {}, {} bytes an element, aligned to {}\n", quote(name),
                  resource.written ? "written" : "read", quote(signature.describe(named)),
                  view.element.size, alignment_of(resource));
    if (parameter.kind == table) lines += "//        as a wg::Buffer for each, in device memory\n";
    for (const Field& field : view.element.fields) {
      if (view.element.is_struct()) lines += field_lines(field.name, field);
    }
  }
  return lines;
}

std::string instructions_for(const port::cuda::Kernel& kernel, const Form& form) {
  const Extent& size = kernel.group_size;
  std::string lines = text(
      "// Written by wavegrid {}. It needs C++17, compute capability 7.0, and no header.\n//\n",
      WAVEGRID_VERSION);
  lines += form.launch == Launch::groups
               ? "// Launch whole groups, as wavegrid's `Groups` does. For exact threads, compile "
                 "it again with\n// --exact-threads.\n"
               : "// It runs exactly `thread_count` threads, as wavegrid's `Threads` does. Along "
                 "each axis, `groups`\n// is that count divided by the block's size, rounded up.\n";
  lines += text("//   {}<<<groups, dim3({}, {}, {})>>>(parameters)\n", entry_of(kernel), size.x,
                size.y, size.z);
  lines += text(
      "// or the same with cuLaunchKernel. The block must be of that size. The promise is {} "
      "threads.\n",
      kernel.max_group_threads);
  lines +=
      "//\n// The parameters, in order. Layouts are Vulkan's. Buffers may overlap, and have under "
      "4 GiB.\n";
  std::size_t number = 0;
  for (const port::cuda::Parameter& parameter : parameters_of(kernel, form)) {
    lines += text("//   {:2}. {}", number++,
                  parameter.kind == port::cuda::Parameter::Kind::thread_count
                      ? "`thread_count`, a uint3\n"
                      : describe_resource(kernel.signature, parameter));
  }
  return lines + (number == 0 ? "//   none\n\n" : "\n");
}

}  // namespace

PortedKernel compile_to_cuda(const Source& source, const KernelOptions& options, Grid::Unit unit) {
  return with_context(source.path.string(), [&] {
    check_language(source.language);
    const Limits limits = cuda_limits();
    compile::CachedFrontEnd front_end(DiskCache::from_environment());
    const compile::Compiled compiled =
        compile::Compiler(source, options, {.spirv_minor = 5}, front_end)
            .build(options.group_size, limits.width);
    geometry::check_against_limits(compiled.shape.size, limits);
    for (const std::uint32_t pinned : {options.width, compiled.pinned_width})
      geometry::choose_width(pinned, 1, limits);
    if (compiled.max_group_threads > limits.max_group_threads) {
      fail("it promises groups of up to {} threads, and CUDA's limit is {}; promise less",
           compiled.max_group_threads, limits.max_group_threads);
    }
    if (compiled.signature.shared_bytes > limits.max_shared_bytes) {
      fail("it needs {} bytes of shared memory, and CUDA's limit is {}; use smaller shared arrays",
           compiled.signature.shared_bytes, limits.max_shared_bytes);
    }
    const port::cuda::Kernel kernel{compiled.module, compiled.signature, compiled.shape.size,
                                    compiled.max_group_threads};
    const Form form{.launch = unit == Grid::Unit::threads ? Launch::threads : Launch::groups,
                    .overlaps = true};
    const std::string code = translate(kernel, form);
    return PortedKernel{instructions_for(kernel, form) + code, entry_of(kernel), compiled.warnings};
  });
}

}  // namespace wavegrid
