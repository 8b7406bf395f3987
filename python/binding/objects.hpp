// The objects that several parts of the module pass to each other.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include <wavegrid/device.hpp>

#include "calls.hpp"

namespace wavegrid::python {

using PyBuffer = Held<AnyBuffer>;
using PyImage = Held<Image>;

/// A device, and the stream that work goes to.
struct Queue {
  Device device;
  Stream stream = {};

  template <class Work>
  auto run(const Work& work) const {
    return without_gil([&] {
      const OnStream scope(stream);
      return work();
    });
  }
};

/// A kernel's code, and how it is compiled.
struct Program {
  Source source;
  KernelOptions options;
};

/// An int, a float, or anything that stands for one.
Number to_number(nb::handle value);
/// A tuple of one to three integers.
Extent to_extent(nb::handle counts);
/// Of a `Threads` or a `Groups` of the package.
Grid to_grid(nb::handle grid);
GroupSize to_group_size(nb::handle counts_or_none);
Arguments to_arguments(const nb::dict& values);
ScalarType scalar_named(std::string_view name);
Format to_format(std::string_view name);

}  // namespace wavegrid::python
