#include <wavegrid/algorithm/histogram.hpp>

#include <algorithm>

#include <wavegrid/algorithm/runs.hpp>
#include <wavegrid/algorithm/sort.hpp>

#include "algorithm/operators.hpp"
#include "algorithm/results.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

using Defines = std::vector<Define>;

/// The form of scatter.slang for this type, if the device has the atomics.
std::optional<Defines> atomic_form(ScalarType type, const DeviceInfo& device) {
  const auto has = [&](std::initializer_list<std::string_view> features) {
    return std::ranges::all_of(features, [&](std::string_view name) { return device.has(name); });
  };
  if (type == ScalarType::float32) {
    if (has({"shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd",
             "shaderSharedFloat32Atomics"})) {
      return Defines{{"NUMBER", "float"}};
    }
    return Defines{{"NUMBER", "float"}, {"BY_SWAPS", ""}};
  }
  if (size_of(type) == 4) return Defines{{"NUMBER", "uint"}};
  if (is_float(type)
          ? has({"shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd",
                 "shaderSharedFloat64Atomics"})
          : has({"shaderInt64", "shaderBufferInt64Atomics", "shaderSharedInt64Atomics"})) {
    return Defines{{"NUMBER", is_float(type) ? "double" : "uint64_t"}};
  }
  return std::nullopt;
}

void finish(Launch& launch, const AnyBuffer& target, std::size_t size, const Length& length,
            std::uint64_t groups) {
  launch.use_length(length);
  launch.write("target", target, target.element_type().size);
  launch.pass({"size", size});
  launch.pass({"room_in_target", target.size()});
  launch.run(Groups{groups});
}

void add_by_atomics(const AnyBuffer& target, const AnyPairs& input, Defines form,
                    const Length& length) {
  const std::size_t size = input.keys.size();
  const Tuning tuning = tuning_for(Task::scatter, target.device(), size);
  Launch launch(target.device(), {"scatter", std::move(form)}, tuning);
  launch.set("cache_slots", tuning.cache_slots);
  // Float atomics on one address are the slowest by far.
  const bool adds_floats = target.element_type().scalar == ScalarType::float32;
  launch.set("gathers", tuning.gathers || (adds_floats && tuning.cache_slots != 0));
  launch.read("indices", input.keys);
  launch.read("values", input.values, target.element_type().size);
  finish(launch, target, size, length,
         std::min<std::uint64_t>(divide_up(size, tuning.tile_size()), tuning.max_groups));
}

void add_by_sorting(const AnyBuffer& target, const AnyPairs& input, const Length& length) {
  const AnyPairs sorted{allocate_like(input.keys), allocate_like(input.values)};
  sort_pairs_into(input, sorted, {.length = length});
  const AnyPairs sums{allocate_like(input.keys), allocate_like(input.values)};
  const Count count = allocate_count(target);
  reduce_by_key_into(sorted, Op::sum, sums, count, {.repeatable = true, .length = length});
  const Tuning tuning;
  Launch launch = launch_with(Op::sum, target, "scatter_once", tuning);
  launch.read_whole("indices", sums.keys);
  launch.read_whole("values", sums.values);
  finish(launch, target, input.keys.size(), count, divide_up(input.keys.size(), tuning.threads));
}

}  // namespace
}  // namespace algorithm

void scatter_add(const AnyBuffer& target, const AnyBuffer& indices, const AnyBuffer& values,
                 const ScatterOptions& options) {
  with_context("scatter_add", [&] {
    const algorithm::Role sums{"the target", target};
    const algorithm::Role places{"the indices", indices};
    const algorithm::Role terms{"the values", values};
    const auto index_type = indices.element_type().scalar;
    if (index_type != ScalarType::uint32 && index_type != ScalarType::int32) {
      fail("the indices must be 32-bit integers, and these are {}",
           index_type ? name_of(*index_type) : "no numbers");
    }
    const ScalarType type = algorithm::checked_number(terms);
    algorithm::check_operator(Op::sum, terms);
    algorithm::check_same_type(sums, terms);
    algorithm::check_same_size(terms, places);
    algorithm::check_buffers({places, terms}, {sums}, options.length);
    if (indices.empty() || target.empty()) return;
    auto form = algorithm::atomic_form(type, target.device().info());
    if (form && !(options.repeatable && is_float(type))) {
      algorithm::add_by_atomics(target, {indices, values}, std::move(*form), options.length);
    } else {
      algorithm::add_by_sorting(target, {indices, values}, options.length);
    }
  });
}

}  // namespace wavegrid
