// Checks one saved dispatch of a program.
#include "analysis/replay.hpp"

#include <wavegrid/check_program.hpp>

#include "analysis/sources.hpp"
#include "check/shadow.hpp"
#include "engine/schedule_name.hpp"
#include "report/triage.hpp"
#include "spirv/rewrite.hpp"
#include "spirv/validate.hpp"
#include "support/fail.hpp"
#include "support/files.hpp"
#include "watch/saved_dispatch.hpp"

namespace wavegrid {
namespace analysis {
namespace {

std::vector<Finding> replay(std::string_view bytes, std::uint64_t max_steps, CheckReport& report) {
  watch::SavedDispatch saved = watch::read_dispatch(bytes);
  watch::Kernel& kernel = saved.kernel;
  spirv::validate(saved.spirv);
  kernel.module = spirv::parse(saved.spirv);
  spirv::select_entry(kernel.module, "");
  kernel.code = engine::compile(kernel.module, {.group_size = saved.tiling.group_size,
                                                .width = saved.width,
                                                .observed = true,
                                                .has_partial_uniforms = true});

  const std::vector<engine::Descriptor> descriptors = saved.descriptors_for(kernel.code.slots);
  const EngineOptions options{.schedule = saved.schedule,
                              .max_steps = watch::steps_under(saved.schedule, max_steps),
                              .print = [](std::string_view) {}};
  const engine::Launch launch{.tiling = saved.tiling,
                              .descriptors = descriptors,
                              .allocations = saved.allocations,
                              .options = options,
                              .groups_keep_running = saved.groups_keep_running,
                              .base_group = saved.base_group};
  const watch::Portrait portrait(kernel);
  engine::ThreadPool pool;
  watch::Examination result = watch::examine(kernel, portrait, saved.occasion.names, launch,
                                             std::make_shared<checker::Arena>(), pool);
  checker::Observations& seen = result.seen;
  if (result.failure && !seen.findings.has_error()) std::rethrow_exception(result.failure);

  report.coverage = {.widths = {saved.width},
                     .layouts = {"in-order"},
                     .schedules = {name_of(saved.schedule)},
                     .runs = 1,
                     .launches = 1,
                     .threads = seen.threads,
                     .compared = {},
                     .unreached = {},
                     .shadow_bytes = seen.shadow_bytes};
  if (seen.lost_count) report.notes.push_back(watch::lost_count_note("the kernel"));
  seen.findings.fold();
  std::vector<Finding> findings = seen.findings.all();
  Sources sources;
  sources.add(kernel.module);
  for (Finding& finding : findings) {
    watch::add_context(finding, kernel, portrait, saved.occasion, &launch);
    for (Location& location : finding.locations) sources.fill(location);
  }
  return findings;
}

}  // namespace

void refuse_options_of_kernels(const CheckOptions& options) {
  if (options.tolerance || !options.ignore.empty() || options.progress)
    fail("`tolerance`, `ignore` and `progress` are for a check of kernels, not of a program");
}

}  // namespace analysis

CheckReport check_dispatch(const std::filesystem::path& file, const CheckOptions& options) {
  analysis::refuse_options_of_kernels(options);
  if (!options.widths.empty() || !options.profiles.empty())
    fail("a saved dispatch runs at the width and as the GPU that it was saved from");
  const report::Triage triage(options);
  const std::string bytes = read_file(file, watch::max_dispatch_bytes);
  CheckReport report;
  std::vector<Finding> findings = with_context(
      file.string(), [&] { return analysis::replay(bytes, options.max_steps, report); });
  triage.apply(std::move(findings), report);
  return report;
}

}  // namespace wavegrid
