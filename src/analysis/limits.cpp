#include "analysis/limits.hpp"

#include "geometry/profile.hpp"
#include "runtime/kernel_state.hpp"
#include "runtime/requirements.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

std::string listed(const std::set<std::string>& names) {
  return join(std::vector(names.begin(), names.end()));
}

/// The line that the reason is most likely about.
Location place_for(Sources& sources, const std::string& kernel, const std::string& reason) {
  const auto says = [&](const char* words) { return reason.find(words) != std::string::npos; };
  if (says("shared memory")) return sources.search(kernel, {"shared "});
  if (says("wave width")) return sources.search(kernel, {"WaveSize"});
  if (says("group")) return sources.search(kernel, {"numthreads", "local_size"});
  return {kernel};
}

}  // namespace

void Refusals::add(const std::string& kernel, const std::string& gpu, std::string reason) {
  if (reason.starts_with(kernel + ": ")) reason.erase(0, kernel.size() + 2);
  errors_[kernel][reason].insert(gpu.empty() ? "every GPU" : gpu);
}

void Refusals::survey(const detail::Witness::Launch& launch) {
  const compile::Compiled& compiled = launch.variant.compiled;
  for (DeviceInfo gpu : geometry::built_in_profiles()) {
    if (gpu.id == geometry::least_profile) continue;
    gpu.name = "the GPU";  // so that those with one reason share it
    // Source is compiled for each device anew.
    if (launch.kernel.language() != Language::spirv) gpu.spirv_minor = compiled.module.minor;
    try {
      detail::check_limits(compiled, gpu.limits);
      detail::check_features(compiled, gpu);
      geometry::choose_width(launch.variant.is_pinned ? launch.variant.width : 0,
                             launch.variant.group_size().volume(), gpu.limits);
    } catch (const Error& error) {
      warnings_[launch.kernel.name()][error.what()].insert(gpu.id);
    }
  }
}

std::vector<Finding> Refusals::findings(Sources& sources) const {
  std::vector<Finding> all;
  for (const Table* table : {&errors_, &warnings_}) {
    for (const auto& [kernel, reasons] : *table) {
      Finding& finding = all.emplace_back();
      finding.rule = Rule::device_limit;
      finding.severity = table == &errors_ ? Severity::error : Severity::warning;
      finding.locations = {place_for(sources, kernel, reasons.begin()->first)};
      std::set<std::string> gpus;
      for (const auto& [reason, those] : reasons) {
        gpus.insert(those.begin(), those.end());
        finding.notes.push_back(text("on {}, {}", listed(those), reason));
      }
      finding.message = text("{} would refuse this kernel", listed(gpus));
      finding.fix = table == &errors_
                        ? "keep within the limit, or choose the kernel's shape from Device::info()"
                        : "keep within the limits, or name the GPUs that matter with --as (in C++ "
                          "and Python, `profiles`)";
    }
  }
  return all;
}

}  // namespace wavegrid::analysis
