// check, profile, plan and tune, and their reports.
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <wavegrid/check.hpp>
#include <wavegrid/html.hpp>
#include <wavegrid/tune.hpp>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;
using Names = std::vector<std::string>;
using Work = nb::typed<nb::callable, void(Queue)>;
using Bounds = std::optional<std::pair<double, double>>;

std::function<void(Device&)> with_gil(const Work& work) {
  return [&work](Device& device) {
    throw_if_interrupted();
    const nb::gil_scoped_acquire acquired;
    work(Queue{device});
  };
}

std::vector<Rule> to_rules(const Names& names) {
  std::vector<Rule> rules;
  for (const std::string& name : names) rules.push_back(rule_named(name));
  return rules;
}

std::optional<Tolerance> to_tolerance(const Bounds& bounds) {
  return bounds ? std::optional(Tolerance{bounds->first, bounds->second}) : std::nullopt;
}

CheckReport run_check(const Work& work, const std::vector<std::uint32_t>& widths,
                      const Names& profiles, const Bounds& tolerance, const Names& ignore,
                      const Names& allow, const Names& deny,
                      const std::optional<std::filesystem::path>& baseline,
                      std::optional<std::uint64_t> max_steps) {
  const CheckOptions options{
      .widths = widths,
      .profiles = profiles,
      .tolerance = to_tolerance(tolerance),
      .ignore = ignore,
      .allow = to_rules(allow),
      .deny = to_rules(deny),
      .baseline = baseline.value_or(""),
      .max_steps = max_steps.value_or(CheckOptions{}.max_steps),
      .progress = [](const CheckProgress& /*progress*/) { throw_if_interrupted(); }};
  return without_gil([&] { return check(with_gil(work), options); });
}

ProfileReport run_profile(const Work& work, const std::string& gpu, std::uint32_t sample,
                          std::optional<std::uint64_t> max_steps) {
  const ProfileOptions options{.profile = gpu,
                               .sample = sample,
                               .max_steps = max_steps.value_or(ProfileOptions{}.max_steps),
                               .interrupted = is_interrupted};
  return without_gil([&] { return profile(with_gil(work), options); });
}

KernelOptions options_for(const Program& program, nb::handle group_size) {
  KernelOptions options = program.options;
  if (!group_size.is_none()) options.group_size = to_extent(group_size);
  return options;
}

Plan run_plan(const Program* program, nb::handle grid, nb::handle group_size, const Names& profiles,
              std::uint32_t registers, std::optional<std::uint64_t> shared_bytes,
              const Queue* queue) {
  const PlanOptions options{profiles, registers, shared_bytes,
                            queue != nullptr ? &queue->device : nullptr};
  const Grid counts = to_grid(grid);
  if (program == nullptr) return plan(counts, to_extent(group_size), options);
  const KernelOptions kernel = options_for(*program, group_size);
  return without_gil([&] { return plan(program->source, counts, kernel, options); });
}

TuneReport run_tune(const Queue& queue, const Program& program, nb::handle grid,
                    nb::handle group_size, const nb::dict& values, const nb::list& group_sizes,
                    const std::vector<std::uint32_t>& widths, const nb::dict& constants,
                    bool exhaustive, const Bounds& tolerance, const Names& ignore, bool remember) {
  TuneOptions options{.kernel = options_for(program, group_size),
                      .widths = widths,
                      .exhaustive = exhaustive,
                      .tolerance = to_tolerance(tolerance),
                      .ignore = ignore,
                      .remember = remember,
                      .progress = [](std::size_t /*tried*/) { throw_if_interrupted(); }};
  for (const nb::handle size : group_sizes) options.group_sizes.push_back(to_extent(size));
  for (const auto [name, choices] : constants) {
    ConstantChoices& constant = options.constants.emplace_back(nb::cast<std::string>(name));
    for (const nb::handle choice : choices) constant.values.push_back(to_number(choice));
  }
  const Grid counts = to_grid(grid);
  const Arguments arguments = to_arguments(values);
  return queue.run([&] { return tune(queue.device, program.source, counts, arguments, options); });
}

template <class Report>
nb::class_<Report> bind_report(nb::module_& module, const char* name) {
  nb::class_<Report> type(module, name);
  type.def("to_text", [](const Report& self) { return to_str(self.to_text()); })
      .def("to_json", [](const Report& self) { return to_str(self.to_json()); });
  if constexpr (!std::is_same_v<Report, TuneReport>) {
    type.def(
        "to_html",
        [](const Report& self, const Program* listed, const Plan* plan) {
          return to_str(to_html(self, {listed != nullptr ? &listed->source : nullptr, plan}));
        },
        "listed"_a.none(), "plan"_a.none());
  }
  return type;
}

}  // namespace

void bind_analysis(nb::module_& module) {
  bind_report<Plan>(module, "Plan");
  bind_report<ProfileReport>(module, "ProfileReport").def_rw("profile", &ProfileReport::profile);
  bind_report<TuneReport>(module, "TuneReport");
  bind_report<CheckReport>(module, "CheckReport")
      .def("save_baseline", &CheckReport::save_baseline, "file"_a);
  module.def("check", run_check, "work"_a, "widths"_a, "profiles"_a, "tolerance"_a.none(),
             "ignore"_a, "allow"_a, "deny"_a, "baseline"_a.none(), "max_steps"_a.none());
  module.def("profile", run_profile, "work"_a, "gpu"_a, "sample"_a, "max_steps"_a.none());
  module.def("plan", run_plan, "program"_a.none(), "grid"_a, "group_size"_a.none(), "profiles"_a,
             "registers"_a, "shared_bytes"_a.none(), "queue"_a.none());
  module.def("tune", run_tune, "queue"_a, "program"_a, "grid"_a, "group_size"_a.none(),
             "arguments"_a, "group_sizes"_a, "widths"_a, "constants"_a, "exhaustive"_a,
             "tolerance"_a.none(), "ignore"_a, "remember"_a);
}

}  // namespace wavegrid::python
