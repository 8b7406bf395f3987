#include "analysis/contest.hpp"

#include <algorithm>

#include "runtime/kernel_state.hpp"
#include "support/fail.hpp"
#include "support/strings.hpp"

namespace wavegrid::analysis {
namespace {

using Outcome = TuneVariant::Outcome;

/// A GPU lowers its clocks while the host compiles, and short bursts do not raise them.
constexpr double warm_up_milliseconds = 60;
constexpr std::uint32_t most_warm_up_runs = 500;

std::string key_of(const std::vector<ConstantValue>& constants) {
  std::string key;
  for (const ConstantValue& constant : constants)
    key += text("{}={} ", constant.name, constant.value.value_or(0).to_string());
  return key;
}

std::string key_of(const TuneVariant& variant) {
  return text("{} {} {}", to_string(variant.group_size), variant.width, key_of(variant.constants));
}

/// Whether both leave the same axes open, and fix the others alike.
bool same_shape(const Kernel& first, const Kernel& second) {
  const geometry::GroupShape& one = detail::Access::state(first).declared().shape;
  const geometry::GroupShape& other = detail::Access::state(second).declared().shape;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!one.is_open(axis) && one.size[axis] != other.size[axis]) return false;
  }
  return one.source == other.source;
}

void summarize(Contest::Entrant& entrant) {
  std::vector<double>& times = entrant.times;
  std::ranges::sort(times);
  entrant.variant.least_milliseconds = times.front();
  entrant.variant.median_milliseconds = times[times.size() / 2];
  entrant.variant.most_milliseconds = times.back();
  entrant.variant.runs = static_cast<std::uint32_t>(times.size());
}

}  // namespace

Contest::Contest(const Device& device, const Source& source, Grid grid, const Arguments& arguments,
                 const TuneOptions& options)
    : device_(device),
      source_(source),
      grid_(grid),
      arguments_(arguments),
      options_(options),
      written_(device, kernel_with({}, false).pipeline(grid).signature, arguments, options.ignore),
      stopwatch_(device),
      comparison_{.tolerance = options.tolerance} {
  const Kernel& kernel = kernel_with({}, false);
  const PipelineInfo pipeline = kernel.pipeline(grid);
  const TuneVariant usual{.group_size = pipeline.group_size,
                          .width = pipeline.width,
                          .is_default = true,
                          .registers = pipeline.registers};
  known_[key_of(usual)] = &entrants_.emplace_back(Entrant{usual, kernel, {}});
  expected_ = output_of(usual);
  if (expected_.empty()) notes_.emplace_back("no output is compared, so a wrong variant could win");
  // What appends to a list fills it in another order each time.
  is_unordered_.resize(expected_.size());
  const std::vector<Download> again = output_of(usual);
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    const auto difference = comparison_.difference(expected_[i], again[i]);
    if (!difference) continue;
    if (!comparison_.same_in_any_order(expected_[i], again[i])) {
      fail(
          "two runs of the default differ: {} is {} and then {}. Look for a race with `wavegrid "
          "check`, or give a --tolerance, or --ignore it",
          quote(difference->place), difference->first_value, difference->second_value);
    }
    is_unordered_[i] = true;
    notes_.push_back(text("{} is compared in any order, since its order changes from run to run",
                          quote(again[i].name())));
  }
}

Contest::~Contest() {
  try {
    written_.restore();
  } catch (...) {
    return;  // Only a lost device fails here, and that has been thrown already.
  }
}

/// A variant that is wrong may well go past its buffers, which would end a CUDA context.
const Kernel& Contest::kernel_with(const std::vector<ConstantValue>& constants, bool is_guarded) {
  is_guarded &= device_.info().id.starts_with("cuda");
  const std::string key = text("{} {}", is_guarded, key_of(constants));
  if (const auto known = kernels_.find(key); known != kernels_.end()) return known->second;
  const auto& context = detail::Access::state(device_).context;
  return kernels_[key] = with_context(source_.path.string(), [&] {
           context->backend->check_language(source_.language);
           return detail::Access::make<Kernel>(std::make_shared<detail::KernelState>(
               context, source_, detail::with_constants(options_.kernel, constants), false,
               backend::Wishes{.robust = is_guarded}));
         });
}

void Contest::launch(const Kernel& kernel, const TuneVariant& variant) const {
  kernel(
      grid_, arguments_,
      {.group_size = variant.group_size, .width = variant.width, .zero_rest = options_.zero_rest});
}

std::vector<Download> Contest::output_of(const TuneVariant& variant) {
  launch(kernel_with(variant.constants, true), variant);
  std::vector<Download> output = written_.download();
  written_.restore();
  return output;
}

std::string Contest::difference_in(const std::vector<Download>& output) const {
  for (std::size_t i = 0; i < expected_.size(); ++i) {
    if (is_unordered_[i] && comparison_.same_in_any_order(output[i], expected_[i])) continue;
    if (const auto found = comparison_.difference(output[i], expected_[i])) {
      return text("{} is {}, and by default {}{}", quote(found->place), found->first_value,
                  found->second_value,
                  found->elements > 1 ? text(" ({} elements differ)", found->elements) : "");
    }
  }
  return {};
}

Contest::Entrant& Contest::enter(Extent group_size, std::uint32_t width,
                                 const std::vector<ConstantValue>& constants) {
  const TuneVariant wanted{.group_size = group_size, .width = width, .constants = constants};
  Entrant*& known = known_[key_of(wanted)];
  if (known != nullptr) return *known;
  known = &entrants_.emplace_back(Entrant{wanted, {}, {}});
  TuneVariant& variant = known->variant;
  bool is_resized = false;
  try {
    known->kernel = kernel_with(constants, false);
    is_resized = !same_shape(known->kernel, by_default().kernel);
    variant.registers =
        known->kernel.pipeline(grid_, {.group_size = group_size, .width = width}).registers;
    variant.reason = difference_in(output_of(variant));
    if (!variant.reason.empty()) variant.outcome = Outcome::differs;
  } catch (const Error& error) {
    // The engine outlives a variant that never ends, and a GPU may not.
    if (error.kind() != Error::Kind::input && device_.info().kind != DeviceInfo::Kind::engine)
      throw Error(error.kind(),
                  text("in groups of {} at width {} {}: {}", to_string(group_size), width,
                       constants.empty() ? "" : "with " + key_of(constants), error.what()));
    variant.outcome = Outcome::refused;
    variant.reason = error.what();
    written_.restore();
  }
  if (is_resized) {
    fail(
        "{}sets the group size, so it cannot be tried as a constant; list sizes with --try-size "
        "(in C++ and Python, `group_sizes`)",
        key_of(constants));
  }
  if (options_.progress) options_.progress(entrants_.size());
  return *known;
}

void Contest::race(std::span<Entrant* const> field, std::uint32_t least_rounds) {
  std::vector<Entrant*> runners;
  for (Entrant* entrant : field) {
    if (entrant->variant.outcome != Outcome::timed || std::ranges::count(runners, entrant) != 0)
      continue;
    runners.push_back(entrant);
    entrant->times.clear();
  }
  if (runners.empty()) return;
  const auto time = [&](const Entrant& entrant) {
    const double milliseconds =
        stopwatch_.milliseconds([&] { launch(entrant.kernel, entrant.variant); });
    written_.restore();
    return milliseconds;
  };
  double spent = 0;
  const bool has_clocks = device_.info().kind < DeviceInfo::Kind::software;
  for (std::uint32_t run = 0; has_clocks && run < most_warm_up_runs && spent < warm_up_milliseconds;
       ++run)
    spent += time(*runners.front());
  spent = 0;
  for (std::uint32_t round = 0;
       round < least_rounds || (round < 5 * least_rounds && spent < 20 * least_rounds); ++round) {
    for (Entrant* entrant : runners) spent += entrant->times.emplace_back(time(*entrant));
  }
  for (Entrant* entrant : runners) summarize(*entrant);
}

}  // namespace wavegrid::analysis
