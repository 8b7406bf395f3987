#include <wavegrid/plan.hpp>

#include <algorithm>

#include <wavegrid/kernel.hpp>

#include "analysis/plan_advice.hpp"
#include "geometry/grid_fill.hpp"
#include "geometry/occupancy.hpp"
#include "geometry/profile.hpp"
#include "geometry/tiling.hpp"
#include "report/plan_wording.hpp"
#include "runtime/requirements.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid {
namespace analysis {
namespace {

/// The kernel, for what only a kernel has.
struct Code {
  const Source& source;
  const KernelOptions& options;
};

/// Unlike the engine's, it keeps all of the GPU's limits and features.
DeviceInfo profile_named(const std::string& choice) {
  const auto is_file = [](const std::string& name) { return lower_case(name).ends_with(".json"); };
  const std::size_t at = is_file(choice) ? std::string::npos : choice.rfind('@');
  const std::string name = choice.substr(0, at);
  DeviceInfo gpu = is_file(name) ? geometry::read_profile(name) : geometry::built_in_profile(name);
  if (at == std::string::npos) return gpu;
  const auto lanes = parse_unsigned(choice.substr(at + 1));
  if (!lanes) fail("{} has no width; give a number of lanes, as in `@32`", quote(choice));
  const std::uint32_t width = with_context(quote(choice), [&] {
    return geometry::choose_width(geometry::checked_width(*lanes), 1, gpu.limits);
  });
  geometry::keep_width(gpu, width);
  gpu.id += text("@{}", width);
  return gpu;
}

std::vector<DeviceInfo> profiles_for(const PlanOptions& options) {
  std::vector<DeviceInfo> gpus;
  if (options.profiles.empty())
    gpus.assign(geometry::built_in_profiles().begin(), geometry::built_in_profiles().end());
  for (const std::string& choice : options.profiles) {
    DeviceInfo gpu = profile_named(choice);
    if (std::ranges::count(gpus, gpu.id, &DeviceInfo::id) == 0) gpus.push_back(std::move(gpu));
  }
  return gpus;
}

/// Runs `step`, and returns its complaint about the input, if any.
template <class Step>
std::optional<std::string> complaint_of(const Step& step) {
  try {
    step();
    return std::nullopt;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::input) throw;
    return error.what();
  }
}

/// The limits that another group size would not mend.
void check_kernel(ProfilePlan& plan, const compile::Compiled& compiled, Language language,
                  DeviceInfo gpu) {
  gpu.name = "the GPU";  // so that those with one reason share it
  // Source is compiled for each device anew.
  if (language != Language::spirv) gpu.spirv_minor = compiled.module.minor;
  gpu.limits.max_group_threads = gpu.limits.max_shared_bytes = max_uint32;
  gpu.limits.max_group_size = {max_uint32, max_uint32, max_uint32};
  for (const auto& complaint :
       {complaint_of([&] { detail::check_features(compiled, gpu); }),
        complaint_of([&] { detail::check_limits(compiled, gpu.limits); })}) {
    if (complaint) plan.limits_broken.push_back(*complaint);
  }
}

void check_grid(ProfilePlan& plan, Grid grid, const Limits& limits) {
  if (grid.empty()) return;
  if (const auto complaint = complaint_of([&] { geometry::tile(grid, plan.fill.group_size); }))
    return plan.limits_broken.push_back(*complaint);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (plan.fill.group_count[axis] <= limits.max_group_count[axis]) continue;
    plan.notes.push_back(
        text("{} groups along {} are over the limit of {} for one dispatch, so "
             "wavegrid splits the grid",
             plan.fill.group_count[axis], "xyz"[axis], limits.max_group_count[axis]));
  }
}

class Planner {
 public:
  Planner(PlanSubject& subject, const Code* code, Grid grid, const PlanOptions& options)
      : subject_(subject), code_(code), grid_(grid), options_(options) {}

  std::vector<ProfilePlan> all() {
    std::vector<ProfilePlan> plans;
    for (const DeviceInfo& gpu : profiles_for(options_)) plans.push_back(one(gpu, false));
    if (options_.device != nullptr) plans.push_back(one(options_.device->info(), true));
    return plans;
  }

 private:
  ProfilePlan one(const DeviceInfo& gpu, bool is_device);
  void ask_driver(ProfilePlan& plan, const Code& code, const Device& device, bool is_device);

  PlanSubject& subject_;
  const Code* code_;
  Grid grid_;
  const PlanOptions& options_;
  std::optional<Kernel> loaded_;
};

void Planner::ask_driver(ProfilePlan& plan, const Code& code, const Device& device,
                         bool is_device) {
  const DeviceInfo& info = device.info();
  const auto complaint = complaint_of([&] {
    if (!loaded_) loaded_ = device.load(code.source, code.options);
    const PipelineInfo pipeline =
        loaded_->pipeline(grid_, {.group_size = plan.fill.group_size, .width = plan.width});
    if (is_device && !options_.shared_bytes && pipeline.shared_bytes)
      plan.shared_bytes = *pipeline.shared_bytes;
    if (plan.registers != 0) return;
    plan.registers = pipeline.registers;
    if (plan.registers == 0)
      return plan.notes.push_back(text("the driver of {} does not count registers", info.id));
    plan.registers_from = ProfilePlan::RegistersFrom::driver;
    if (const std::uint32_t spilled = pipeline.spilled_bytes.value_or(0))
      plan.notes.push_back(text("on {}, each thread spills {}", info.id, bytes_text(spilled)));
  });
  if (complaint)
    plan.notes.push_back(text("{} could not count registers: {}", info.id, *complaint));
}

ProfilePlan Planner::one(const DeviceInfo& gpu, bool is_device) {
  SizedGroup group = subject_.as_launched(gpu, grid_);
  ProfilePlan plan;
  plan.name = gpu.id;
  plan.title = gpu.name;
  plan.width = group.width;
  plan.fill = geometry::fill_grid(grid_, group.size, group.width);
  plan.shared_bytes = group.shared_bytes;
  plan.registers = options_.registers;
  if (plan.registers != 0) plan.registers_from = ProfilePlan::RegistersFrom::option;
  plan.limits_broken = group.limits_broken;
  if (code_ != nullptr && group.size.volume() <= max_uint32)
    check_kernel(plan, *group.compiled, code_->source.language, gpu);
  check_grid(plan, grid_, gpu.limits);

  const Device* const device = options_.device;
  const bool is_vendors = device != nullptr && gpu.vendor_id != 0 &&
                          gpu.vendor_id == device->info().vendor_id && plan.registers == 0;
  if (code_ != nullptr && device != nullptr && (is_device || is_vendors) &&
      plan.limits_broken.empty())
    ask_driver(plan, *code_, *device, is_device);
  group.shared_bytes = plan.shared_bytes;

  DeviceInfo at_width = gpu;
  at_width.compute_unit = geometry::at_width(gpu.compute_unit, gpu.limits.width, group.width);
  // Another GPU's compiler may count otherwise.
  if (!is_device && plan.registers_from == ProfilePlan::RegistersFrom::driver)
    at_width.compute_unit.is_estimate = true;
  if (group.limits_broken.empty()) {
    plan.occupancy =
        geometry::occupancy(at_width.compute_unit,
                            {group.size.volume(), group.width, plan.registers, plan.shared_bytes});
  }
  const ComputeUnit& unit = at_width.compute_unit;
  if (plan.occupancy && plan.registers != 0 && !geometry::counts_registers(unit))
    plan.notes.emplace_back(
        "the size of the register file is not known, so occupancy leaves registers out");
  if (unit.max_thread_registers != 0 && plan.registers > unit.max_thread_registers) {
    plan.limits_broken.push_back(text(
        "a thread has {} registers, and the limit is {}; a compiler would spill the rest to memory",
        plan.registers, unit.max_thread_registers));
  } else if (plan.occupancy && plan.occupancy->groups == 0) {
    plan.limits_broken.push_back(
        text("{}a group of {} needs more {} than a compute unit can give it; use a smaller group, "
             "or need less",
             plan.occupancy->is_estimate ? "by an estimate, " : "", report::size_text(group.size),
             report::bounds_text(*plan.occupancy)));
  }
  advise(plan, subject_, group, at_width, grid_);
  return plan;
}

}  // namespace
}  // namespace analysis

Plan plan(Grid grid, Extent group_size, const PlanOptions& options) {
  analysis::PlanSubject subject(group_size, options);
  return {.grid = grid, .profiles = analysis::Planner(subject, nullptr, grid, options).all()};
}

Plan plan(const Source& source, Grid grid, const KernelOptions& kernel,
          const PlanOptions& options) {
  const std::string path = source.path.string();
  auto subject = with_context(path, [&] { return analysis::PlanSubject(source, kernel, options); });
  const analysis::Code code{source, kernel};
  const compile::Compiled& declared = *subject.declared();
  return {.grid = grid,
          .kernel = path,
          .entry = declared.entry,
          .group_size_is_open = declared.shape.is_open(),
          .warnings = declared.warnings,
          .profiles = analysis::Planner(subject, &code, grid, options).all()};
}

}  // namespace wavegrid
