#include "watch/examine.hpp"

#include <algorithm>

#include "report/wording.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid::watch {
namespace {

constexpr std::size_t most_name_columns = 200;
constexpr std::size_t most_constants_columns = 2000;

std::string kernel_text(const DispatchInfo& dispatch) {
  std::string shown = dispatch.kernel == dispatch.hash
                          ? "in the kernel whose SPIR-V has the hash " + dispatch.hash
                          : text("in the kernel `{}` (SPIR-V {})", dispatch.kernel, dispatch.hash);
  if (!dispatch.constants.empty()) shown += ", with the constants " + dispatch.constants;
  return shown;
}

std::string dispatch_text(const DispatchInfo& dispatch, const std::string& profile,
                          const engine::Launch& launch) {
  const geometry::Tiling& tiling = launch.tiling;
  std::string shown = text("first in dispatch {} at width {}", dispatch.number, dispatch.width);
  if (!profile.empty()) shown += " as " + profile;
  shown += text(": {} groups of {}", to_string(tiling.group_count), to_string(tiling.group_size));
  if (const Extent base = launch.base_group; base != Extent{0, 0, 0})
    shown += text(", from group ({},{},{})", base.x, base.y, base.z);
  if (!dispatch.label.empty()) shown += text(", under the label `{}`", dispatch.label);
  return shown;
}

}  // namespace

std::string lost_count_note(const std::string& kernel) {
  return text(
      "a group of {} passed more barriers than the checker counts, and races after those were not "
      "looked for",
      kernel);
}

std::string title_of(const Portrait& portrait, const Names& names) {
  return report::printable(names.kernel.empty() ? portrait.title() : names.kernel,
                           most_name_columns);
}

std::uint64_t steps_under(Schedule schedule, std::uint64_t max_steps) {
  // The hostile one has several groups in flight, which take turns.
  return saturating_multiply(max_steps, schedule == Schedule::hostile ? 8 : 1);
}

Examination examine(const Kernel& kernel, const Portrait& portrait, const Names& names,
                    engine::Launch launch, const std::shared_ptr<checker::Arena>& arena,
                    engine::ThreadPool& pool) {
  checker::Checker checker(arena, std::nullopt);
  checker.expect(title_of(portrait, names), portrait.leeways(kernel));
  launch.observer = &checker;
  std::exception_ptr failure;
  try {
    engine::run(kernel.code, launch, pool);
  } catch (const Error&) {
    failure = std::current_exception();
  }
  checker.observations().findings.drop_consequences();
  return {std::move(checker.observations()), failure};
}

void add_context(Finding& finding, const Kernel& kernel, const Portrait& portrait,
                 const Occasion& occasion, const engine::Launch* launch) {
  // Vulkan launches only whole groups.
  if (std::ranges::count(finding.notes, checker::ragged_note) != 0)
    finding.fix = "guard the access, as in `if (i < n)`";
  DispatchInfo& dispatch = finding.dispatch;
  dispatch = {.kernel = title_of(portrait, occasion.names),
              .hash = short_hash(kernel),
              .constants = report::printable(kernel.constants, most_constants_columns)};
  finding.notes.push_back(kernel_text(dispatch));
  if (launch == nullptr) return;
  dispatch.number = occasion.number;
  dispatch.width = kernel.code.width;
  dispatch.label = report::printable(occasion.names.label, most_name_columns);
  finding.notes.push_back(dispatch_text(dispatch, occasion.profile, *launch));
}

}  // namespace wavegrid::watch
