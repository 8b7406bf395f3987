#include <wavegrid/algorithm/reduce.hpp>

#include <algorithm>

#include "algorithm/operators.hpp"
#include "algorithm/results.hpp"
#include "support/arithmetic.hpp"
#include "support/fail.hpp"

namespace wavegrid {
namespace algorithm {
namespace {

using std::uint32_t;
using std::uint64_t;

/// As bundles.slang has it.
uint64_t tiles_of(uint64_t size, const ElementType& type, const Tuning& tuning) {
  return divide_up(size, tuning.tile_size() * (16 % type.size == 0 ? 16 / type.size : 1));
}

Tuning fitted(Task task, const AnyBuffer& input) {
  Tuning tuning = tuning_for(task, input.device(), input.size());
  if (input.element_type().size > 16) tuning.items = (tuning.items + 1) / 2;
  return tuning;
}

void run_reduce(const AnyBuffer& input, const Operator& op, const AnyBuffer& output,
                const Length& length) {
  const ElementType& type = input.element_type();
  const Tuning tuning = fitted(Task::reduce, input);
  const auto launch = [&](const AnyBuffer& from, uint64_t size, const AnyBuffer& to,
                          uint64_t groups, bool is_first) {
    Launch level = launch_with(op, input, "reduce", tuning);
    if (is_first) level.use_length(length);
    level.set("is_first_launch", is_first);
    level.set("is_last_launch", groups == 1);
    level.read("input", from);
    level.write("output", to);
    level.pass({"size", size});
    level.pass({"tiles_each", divide_up(tiles_of(size, type, tuning), groups)});
    level.run(Groups{groups});
  };
  const uint64_t tiles = tiles_of(input.size(), type, tuning);
  if (tiles <= 1) return launch(input, input.size(), output, 1, true);
  const uint64_t groups = divide_up(tiles, divide_up(tiles, tuning.max_groups));
  const auto parts = input.device().allocate<uint32_t>(
      groups * (type.size / 4 + (gives_position(op) ? 1 : 0)), {.zeroed = false});
  launch(input, input.size(), parts, groups, true);
  launch(parts, groups, output, 1, false);
}

std::size_t position(const AnyBuffer& input, Op op, const ReduceOptions& options) {
  const uint32_t found = Buffer<uint32_t>(wavegrid::reduce(input, op, options)).download().front();
  if (found == max_uint32)
    fail("{}: there are no elements", op == Op::argmin ? "argmin" : "argmax");
  return found;
}

}  // namespace
}  // namespace algorithm

using algorithm::Role;

void reduce_into(const AnyBuffer& input, const Operator& op, const AnyBuffer& output,
                 const ReduceOptions& options) {
  with_context("reduce", [&] {
    const Role values{"the input", input};
    algorithm::check_operator(op, values, true);
    if (output.empty()) fail("the output is empty; it needs one element");
    const Role result{"the output", output.slice(0, 1)};
    algorithm::check_same_type(
        result, algorithm::gives_position(op) ? Role{"a position", Count()} : values);
    algorithm::check_buffers({values}, {result}, options.length);
    algorithm::run_reduce(input, op, result.buffer, options.length);
  });
}

AnyBuffer reduce(const AnyBuffer& input, const Operator& op, const ReduceOptions& options) {
  const ElementType type =
      algorithm::gives_position(op) ? ElementType::of<std::uint32_t>() : input.element_type();
  AnyBuffer output = input.device().allocate(type, 1, {.zeroed = false});
  reduce_into(input, op, output, options);
  return output;
}

void detail::check_that_it_gives_a_value(const Operator& op) {
  if (algorithm::gives_position(op)) fail("reduce: for a position, call `argmin` or `argmax`");
}

std::size_t argmin(const AnyBuffer& input, const ReduceOptions& options) {
  return algorithm::position(input, Op::argmin, options);
}

std::size_t argmax(const AnyBuffer& input, const ReduceOptions& options) {
  return algorithm::position(input, Op::argmax, options);
}

void scan_into(const AnyBuffer& input, const Operator& op, const AnyBuffer& output,
               const ScanOptions& options) {
  with_context("scan", [&] {
    const Role values{"the input", input};
    const Role results{"the output", output};
    algorithm::check_operator(op, values);
    algorithm::check_same_type(results, values);
    algorithm::check_same_size(results, values);
    algorithm::check_buffers({values}, {results}, options.length);
    if (input.empty()) return;

    const ElementType& type = input.element_type();
    const algorithm::Tuning tuning = algorithm::fitted(algorithm::Task::scan, input);
    const std::uint64_t tiles = algorithm::tiles_of(input.size(), type, tuning);
    algorithm::Launch launch = algorithm::launch_with(op, input, "scan", tuning);
    launch.use_look_back(tiles, static_cast<std::uint32_t>(8 * type.size), options.length);
    launch.set("exclusive", options.exclusive);
    launch.read("input", input);
    launch.write("output", output, 4, true);
    launch.pass({"size", input.size()});
    launch.run_chain(tiles, options.repeatable && algorithm::may_round(op, type));
  });
}

AnyBuffer scan(const AnyBuffer& input, const Operator& op, const ScanOptions& options) {
  AnyBuffer output = algorithm::allocate_like(input, options.length);
  scan_into(input, op, output, options);
  return output;
}

}  // namespace wavegrid
