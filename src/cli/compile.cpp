#include <wavegrid/port.hpp>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

void check_flags(const KernelFlags& kernel, const CompileFlags& flags) {
  if (flags.target != "spirv" && flags.target != "cuda" && flags.target != "metal")
    fail("there is no target {}; use --target spirv, cuda or metal", quote(flags.target));
  if (flags.exact_threads && flags.target != "cuda") {
    fail("--exact-threads is only for --target cuda; drop it. {}",
         flags.target == "metal"
             ? "The same MSL runs exact threads under dispatchThreads"
             : "Vulkan launches only whole groups, and wavegrid runs the same file with --threads");
  }
  std::error_code missing;
  if (std::filesystem::equivalent(kernel.path, flags.output, missing)) {
    fail("-o {} would overwrite the kernel itself; name another file", flags.output);
  }
}

PortedKernel translate(const Source& source, const KernelOptions& options,
                       const CompileFlags& flags) {
  if (flags.target == "metal") return compile_to_metal(source, options);
  if (flags.target == "cuda") {
    return compile_to_cuda(source, options,
                           flags.exact_threads ? Grid::Unit::threads : Grid::Unit::groups);
  }
  const CompiledSpirv compiled = compile_to_spirv(source, options);
  return {.code = Source::spirv(compiled.words).code, .entry = "", .warnings = compiled.warnings};
}

}  // namespace

void compile(const KernelFlags& kernel, const CompileFlags& flags) {
  check_flags(kernel, flags);
  const PortedKernel compiled = translate(Source::file(kernel.path), kernel_options(kernel), flags);
  write_message("compiler", compiled.warnings);
  PendingFile file(flags.output);
  file.write(compiled.code);
  file.commit();
}

}  // namespace wavegrid::cli
