// The algorithms that write to given buffers, so that each array library allocates its own results.
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>

#include <wavegrid/algorithm.hpp>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;
using In = const PyBuffer&;
using Words = Buffer<std::uint32_t>;

void bind_options(nb::module_& module) {
  nb::class_<Operator>(module, "Operator")
      .def(nb::init<const char*>(), "name"_a)
      .def_static(
          "custom",
          [](const std::string& combine, const std::string& identity, const std::string& header) {
            return Operator(CustomOp{combine, identity, header});
          },
          "combine"_a, "identity"_a, "header"_a);
  nb::class_<Held<Selector>>(module, "Selector")
      .def_static(
          "flags", [](In flags) { return Held<Selector>(flags.value); }, "flags"_a)
      .def_static(
          "comparison",
          [](int op, nb::handle value) {
            return Held<Selector>(Comparison{static_cast<Comparison::Op>(op), to_number(value)});
          },
          "op"_a, "value"_a)
      .def_static(
          "predicate",
          [](const std::string& expression, const std::string& header) {
            return Held<Selector>(where(expression, header));
          },
          "expression"_a, "header"_a);
}

void bind_selection(nb::module_& module) {
  using Keep = const Held<Selector>&;
  module.def(
      "compact",
      [](const Queue& queue, In input, Keep keep, In output, In count, bool ordered) {
        queue.run([&] {
          compact_into(input.value, keep.value, output.value, Words(count.value), {ordered});
        });
      },
      "queue"_a, "input"_a, "keep"_a, "output"_a, "count"_a, "ordered"_a);
  module.def(
      "compact_indices",
      [](const Queue& queue, In input, Keep keep, In output, In count, bool ordered) {
        queue.run([&] {
          compact_indices_into(input.value, keep.value, Words(output.value), Words(count.value),
                               {ordered});
        });
      },
      "queue"_a, "input"_a, "keep"_a, "output"_a, "count"_a, "ordered"_a);
  module.def(
      "partition",
      [](const Queue& queue, In input, Keep keep, In kept, In rest, In count) {
        queue.run([&] {
          partition_into(input.value, keep.value, kept.value, rest.value, Words(count.value));
        });
      },
      "queue"_a, "input"_a, "keep"_a, "kept"_a, "rest"_a, "count"_a);
}

void bind_sums(nb::module_& module) {
  module.def(
      "reduce",
      [](const Queue& queue, In input, const Operator& op, In output) {
        queue.run([&] { reduce_into(input.value, op, output.value); });
      },
      "queue"_a, "input"_a, "op"_a, "output"_a);
  module.def(
      "scan",
      [](const Queue& queue, In input, const Operator& op, In output, bool exclusive,
         bool repeatable) {
        queue.run([&] { scan_into(input.value, op, output.value, {exclusive, repeatable}); });
      },
      "queue"_a, "input"_a, "op"_a, "output"_a, "exclusive"_a, "repeatable"_a);
  module.def(
      "histogram",
      [](const Queue& queue, In keys, In counts, std::optional<std::pair<double, double>> range) {
        HistogramOptions options;
        if (range) options.range = BinRange{range->first, range->second};
        queue.run([&] { histogram_into(keys.value, Words(counts.value), options); });
      },
      "queue"_a, "keys"_a, "counts"_a, "range"_a.none());
  module.def(
      "scatter_add",
      [](const Queue& queue, In target, In indices, In values, bool repeatable) {
        queue.run([&] { scatter_add(target.value, indices.value, values.value, {repeatable}); });
      },
      "queue"_a, "target"_a, "indices"_a, "values"_a, "repeatable"_a);
}

void bind_sorts(nb::module_& module) {
  module.def(
      "sort",
      [](const Queue& queue, In keys, In output, bool descending) {
        queue.run([&] { sort_into(keys.value, output.value, {descending}); });
      },
      "queue"_a, "keys"_a, "output"_a, "descending"_a);
  module.def(
      "sort_pairs",
      [](const Queue& queue, In keys, In values, In new_keys, In new_values, bool descending) {
        queue.run([&] {
          sort_pairs_into({keys.value, values.value}, {new_keys.value, new_values.value},
                          {descending});
        });
      },
      "queue"_a, "keys"_a, "values"_a, "new_keys"_a, "new_values"_a, "descending"_a);
  module.def(
      "argsort",
      [](const Queue& queue, In keys, In positions, bool descending) {
        queue.run([&] { argsort_into(keys.value, Words(positions.value), {descending}); });
      },
      "queue"_a, "keys"_a, "positions"_a, "descending"_a);
}

void bind_runs(nb::module_& module) {
  module.def(
      "unique",
      [](const Queue& queue, In keys, In output, In count) {
        queue.run([&] { unique_into(keys.value, output.value, Words(count.value)); });
      },
      "queue"_a, "keys"_a, "output"_a, "count"_a);
  module.def(
      "run_length_encode",
      [](const Queue& queue, In keys, In new_keys, In lengths, In count) {
        queue.run([&] {
          run_length_encode_into(keys.value, {new_keys.value, Words(lengths.value)},
                                 Words(count.value));
        });
      },
      "queue"_a, "keys"_a, "new_keys"_a, "lengths"_a, "count"_a);
  module.def(
      "reduce_by_key",
      [](const Queue& queue, In keys, In values, const Operator& op, In new_keys, In totals,
         In count, bool repeatable) {
        queue.run([&] {
          reduce_by_key_into({keys.value, values.value}, op, {new_keys.value, totals.value},
                             Words(count.value), {repeatable});
        });
      },
      "queue"_a, "keys"_a, "values"_a, "op"_a, "new_keys"_a, "totals"_a, "count"_a, "repeatable"_a);
}

}  // namespace

void bind_algorithms(nb::module_& module) {
  bind_options(module);
  bind_selection(module);
  bind_sums(module);
  bind_sorts(module);
  bind_runs(module);
}

}  // namespace wavegrid::python
