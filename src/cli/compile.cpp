#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {

void compile(const KernelFlags& flags, const std::string& target, const std::string& output) {
  if (target != "spirv") fail("there is no target {}; use --target spirv", quote(target));
  std::error_code missing;
  if (std::filesystem::equivalent(flags.path, output, missing)) {
    fail("-o {} would overwrite the kernel itself; name another file", output);
  }
  const CompiledSpirv compiled = compile_to_spirv(Source::file(flags.path), kernel_options(flags));
  write_message("compiler", compiled.warnings);
  PendingFile file(output);
  file.write(Source::spirv(compiled.words).code);
  file.commit();
}

}  // namespace wavegrid::cli
