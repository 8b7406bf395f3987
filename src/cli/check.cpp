#include <algorithm>

#include <wavegrid/check.hpp>
#include <wavegrid/html.hpp>

#include "cli/check_files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/operands.hpp"
#include "cli/page_file.hpp"
#include "cli/progress_bar.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::cli {
namespace {

bool holds_memory(const Signature& signature, const Parameter& parameter) {
  if (parameter.field) return parameter.field->scalar == ScalarType::uint64;
  return signature.resources[parameter.resource].kind != Resource::Kind::sampler;
}

/// The first that takes the launch, at a width that was checked if any has one. None for a kernel
/// that may never end.
std::optional<std::size_t> gpu_to_count_as(const CheckReport& report, const Plan& plan) {
  if (std::ranges::count(report.findings, Rule::forward_progress, &Finding::rule) != 0) return {};
  std::optional<std::size_t> first;
  for (std::size_t at = 0; at < plan.profiles.size(); ++at) {
    if (!plan.profiles[at].limits_broken.empty()) continue;
    if (std::ranges::count(report.coverage.widths, plan.profiles[at].width) != 0) return at;
    if (!first) first = at;
  }
  return first;
}

/// The launch of the command line, to be made on one device after another.
class Job {
 public:
  Job(const KernelFlags& kernel, const LaunchFlags& launch)
      : launch_(launch),
        grid_(grid_of(launch)),
        options_(kernel_options(kernel)),
        source_(Source::file(kernel.path)) {}

  /// The names by which the library knows these buffers and images.
  std::vector<std::string> short_names(const std::vector<std::string>& names) const {
    if (names.empty()) return {};
    Kernel kernel;
    try {
      kernel = Device::open("cpu").load(source_, options_);
    } catch (const Error&) {
      return names;  // The check will say why, which may be a finding.
    }
    const Signature& signature = kernel.signature();
    std::vector<std::string> found;
    for (const std::string& name : names) {
      const Parameter* parameter = with_context("--ignore", [&] { return signature.find(name); });
      if (parameter == nullptr) continue;
      if (!holds_memory(signature, *parameter))
        fail("--ignore: {} is a plain value; name a buffer or an image", quote(name));
      found.push_back(signature.short_name(*parameter));
    }
    return found;
  }

  void run(const Device& device) {
    const Kernel kernel = device.load(source_, options_);
    write_message_once("compiler", kernel.warnings());
    const Operands operands(device, kernel.pipeline(grid_).signature, launch_.arguments, inputs_);
    kernel(grid_, operands.arguments(), {.zero_rest = launch_.zero_rest});
    // The library compares what is downloaded, so the bytes themselves are not needed here.
    for (const Operand* operand : operands.writable()) operand->download_bytes(scratch_);
  }

  /// The report, with a plan of the launch and the lanes that each line used on one GPU.
  std::string page(const CheckReport& report, const CheckOptions& options) {
    PageOptions page{.source = &source_};
    std::optional<Plan> planned;
    std::optional<ProfileReport> counts;
    try {
      const PlanOptions gpus{.profiles = options.profiles.empty()
                                             ? gpus_from(ProfileOptions{}.profile)
                                             : options.profiles};
      page.plan = &planned.emplace(plan(source_, grid_, options_, gpus));
      if (const auto gpu = gpu_to_count_as(report, *planned)) {
        // A file is known only by its path, and the plan lists a GPU that was named twice once.
        const bool is_as_given = options.profiles.size() == planned->profiles.size();
        const std::string& name =
            is_as_given ? options.profiles[*gpu] : planned->profiles[*gpu].name;
        page.counts = &counts.emplace(
            profile([&](Device& device) { run(device); },
                    {.profile = name, .skip_uncounted = true, .max_steps = options.max_steps}));
        counts->profile = planned->profiles[*gpu].name;
      }
    } catch (const Error& error) {
      // The findings matter most, and one of them often has the same cause.
      page.notes.push_back(
          text("{}: {}", planned ? "lanes could not be counted" : "the launch could not be planned",
               error.what()));
    }
    return to_html(report, page);
  }

 private:
  const LaunchFlags& launch_;
  Grid grid_;
  KernelOptions options_;
  Source source_;
  Inputs inputs_{Inputs::Use::repeatedly};
  std::string scratch_;
};

CheckReport check_with_progress(Job& job, CheckOptions options) {
  ProgressBar bar;
  options.progress = [&](const CheckProgress& progress) { bar.show(progress); };
  return wavegrid::check([&](Device& device) { job.run(device); }, options);
}

}  // namespace

bool check(const KernelFlags& kernel, const LaunchFlags& launch, const CheckFlags& flags,
           bool json) {
  CheckOptions options = check_options(flags);
  Job job(kernel, launch);
  CheckFiles files(flags, kernel.path, "kernel");
  PageFile page(flags.html, kernel.path);
  options.ignore = job.short_names(options.ignore);

  const CheckReport report = check_with_progress(job, options);
  write_result(json ? report.to_json() : report.to_text(results_take_colour()));
  if (page.is_wanted()) page.save(job.page(report, options));
  files.save_report(report);
  return files.save_baseline(report);
}

}  // namespace wavegrid::cli
