#include <wavegrid/port.hpp>

#include "compile/slang.hpp"
#include "port/metal/metal.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace port::metal {
namespace {

constexpr std::uint32_t apple_width = 32;

/// The width that the kernel counts on, or 0.
std::uint32_t width_of(const compile::Compiler& compiler, const compile::Compiled& compiled) {
  compile::Compiler::check_pin(compiled, compiler.options().width);
  const std::uint32_t pinned = std::max(compiled.pinned_width, compiler.options().width);
  if (pinned != 0 && pinned != apple_width) {
    fail(
        "a wave width of {} was asked for. Metal cannot pin one, and Apple's GPUs have {}; ask for "
        "that or for none",
        pinned, apple_width);
  }
  return compiler.depends_on_width() ? apple_width : pinned;
}

Msl run_slang(const Source& source, KernelOptions options, const compile::Compiled& compiled) {
  SourceAdapter adapter(compiled);
  for (Define& define : options.defines) define.value = adapter.adapt_macro(define.value);
  options.defines.push_back({"WAVEGRID_MSL"});
  options.constants.clear();
  for (const Constant& constant : compiled.signature.constants) {
    if (!constant.id && constant.value)
      options.constants.emplace_back(constant.name, *constant.value);
  }
  const compile::Request request{.source = source,
                                 .options = options,
                                 .spirv_minor = 0,
                                 .width = apple_width,
                                 .group_size = compiled.shape.size,
                                 .default_threads = 0};
  const std::string code = with_context(
      "the kernel compiles for Vulkan, but Slang cannot write it for Metal; do without what it "
      "names below",
      [&] {
        return compile::compile_slang_to_msl(
            request, [&](std::string_view file) { return adapter.adapt_file(file); });
      });
  adapter.check_constants();
  return Msl::parse(code);
}

PortedKernel export_kernel(const Source& source, const KernelOptions& options) {
  if (source.language != Language::slang && source.language != Language::hlsl) {
    fail("{} cannot be exported to Metal; write the kernel in Slang or HLSL",
         source.language == Language::glsl ? "GLSL" : "SPIR-V");
  }
  compile::CachedFrontEnd front_end(DiskCache::from_environment());
  compile::Compiler compiler(source, options, {}, front_end);
  const compile::Compiled compiled = compiler.build(options.group_size, apple_width);
  const std::uint32_t width = width_of(compiler, compiled);
  refuse_unsupported(compiled);

  Msl msl = run_slang(source, options, compiled);
  if (msl.contains("[[function_constant(")) {
    fail(
        "a specialization constant is declared in a macro, so it cannot be given its value in "
        "MSL; declare it outside");
  }
  const std::vector<Binding> bindings = find_bindings(msl, compiled);
  match_layouts(msl, bindings, compiled.signature);
  pass_attributes(msl);
  const auto sizes_index = pass_sizes(msl, bindings, compiled.signature);
  complete_calls(msl);
  const std::string manual =
      write_manual({source.path.string(), compiled, msl.entry, bindings, sizes_index, width});
  const std::string promise =
      text("max_total_threads_per_threadgroup({})", compiled.max_group_threads);
  return {.code = manual + msl.text(promise), .entry = msl.entry, .warnings = compiled.warnings};
}

}  // namespace
}  // namespace port::metal

PortedKernel compile_to_metal(const Source& source, const KernelOptions& options) {
  return with_context(source.path.string(),
                      [&] { return port::metal::export_kernel(source, options); });
}

}  // namespace wavegrid
