// CUDA memory to and from other libraries, with no copy.
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <wavegrid/cuda.hpp>

#include "objects.hpp"

namespace wavegrid::python {
namespace {

using namespace nb::literals;
using Code = nb::dlpack::dtype_code;
using Tensor = nb::ndarray<nb::ro>;

/// A tensor that another library has lent, which this keeps alive.
struct Loan {
  Tensor tensor;
  bool is_writable = false;

  /// As NumPy names it.
  std::string dtype() const {
    const nb::dlpack::dtype type = tensor.dtype();
    const std::string bits = std::to_string(type.bits);
    if (type.lanes != 1) return "vector";
    switch (static_cast<Code>(type.code)) {
      case Code::Int: return "int" + bits;
      case Code::UInt: return "uint" + bits;
      case Code::Float: return "float" + bits;
      case Code::Bfloat: return "bfloat" + bits;
      case Code::Complex: return "complex" + bits;
      case Code::Bool: return "bool";
      default: return "DLPack's type " + std::to_string(type.code);
    }
  }

  std::vector<std::int64_t> shape() const {
    return {tensor.shape_ptr(), tensor.shape_ptr() + tensor.ndim()};
  }

  std::vector<std::int64_t> strides() const {
    return {tensor.stride_ptr(), tensor.stride_ptr() + tensor.ndim()};
  }
};

/// A capsule that is refused stays whole, so a read-only one can be tried twice.
Loan borrow(const nb::object& capsule) {
  nb::ndarray<> writable;
  if (nb::try_cast(capsule, writable, false)) return {Tensor(writable), true};
  return {nb::cast<Tensor>(capsule, false), false};
}

PyBuffer wrap(const Queue& queue, const ElementType& type, const void* data, std::size_t count) {
  // The package lets no kernel write a tensor that is read-only.
  void* const start = const_cast<void*>(data);
  return PyBuffer(without_gil([&] { return cuda::wrap(queue.device, type, start, count); }));
}

std::optional<PyBuffer> wrap_whole(const Queue& queue, const ElementType& type, nb::handle capsule,
                                   int ordinal) {
  nb::ndarray<nb::ro, nb::c_contig, nb::device::cuda> tensor;
  if (!nb::try_cast(capsule, tensor, false) || tensor.device_id() != ordinal) return std::nullopt;
  return wrap(queue, type, tensor.data(), tensor.size());
}

nb::object lend(const nb::object& owner, const std::vector<std::size_t>& shape, char kind,
                int ordinal) {
  const AnyBuffer& buffer = nb::cast<const PyBuffer&>(owner).value;
  const Code code = kind == 'f'   ? Code::Float
                    : kind == 'i' ? Code::Int
                    : kind == 'u' ? Code::UInt
                                  : Code::Bool;
  const nb::dlpack::dtype type{static_cast<std::uint8_t>(code),
                               static_cast<std::uint8_t>(8 * buffer.element_type().size), 1};
  void* const pointer =
      buffer.empty() ? nullptr : without_gil([&] { return cuda::pointer_of(buffer); });
  return nb::ndarray<nb::array_api>(pointer, shape.size(), shape.data(), owner, nullptr, type,
                                    nb::device::cuda::value, ordinal)
      .cast(nb::rv_policy::reference);
}

}  // namespace

void bind_dlpack(nb::module_& module) {
  nb::class_<Loan>(module, "Loan", "A tensor of another library, out of a DLPack capsule.")
      .def_ro("is_writable", &Loan::is_writable)
      .def_prop_ro("dtype", &Loan::dtype)
      .def_prop_ro("shape", &Loan::shape)
      .def_prop_ro("strides", &Loan::strides, "In elements.")
      .def(
          "wrap",
          [](const Loan& self, const Queue& queue, const ElementType& type, std::size_t count) {
            return wrap(queue, type, self.tensor.data(), count);
          },
          "queue"_a, "element"_a, "count"_a,
          "So many elements from the tensor's first on. It must outlive the work on them.");
  module.def("borrow", borrow, "capsule"_a);
  module.def("wrap_whole", wrap_whole, "queue"_a, "element"_a, "capsule"_a, "ordinal"_a,
             "None unless the tensor is row-major and on that GPU. The caller keeps it alive.");
  module.def("lend", lend, "buffer"_a, "shape"_a, "kind"_a, "ordinal"_a,
             "An object with `__dlpack__`, which keeps the buffer alive.");
}

}  // namespace wavegrid::python
