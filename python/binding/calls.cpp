#include "calls.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <stdexcept>
#include <string>
#include <vector>

#include <wavegrid/error.hpp>

namespace wavegrid::python {
namespace {

using Clock = std::chrono::steady_clock;

/// Taking the GIL from a busy thread costs 5 ms.
constexpr auto signal_interval = std::chrono::milliseconds(50);

struct ThreadState {
  bool is_inside_launch = false;
  bool has_raised = false;  ///< Python's error indicator is set.
  Clock::time_point next_look;
  std::vector<std::shared_ptr<void>> doomed;
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a constant initialiser cannot throw
constinit thread_local ThreadState thread_state;
std::atomic<unsigned long> main_thread = 0;  // the only one that Python gives signals to

/// The library may throw it again after Python has seen it, which a python_error does not survive.
struct Interruption : std::exception {
  nb::python_error raised;
};

std::mutex printed_mutex;
std::string printed;
std::atomic<bool> has_printed = false;

void write_printed() {
  if (!has_printed.load(std::memory_order_relaxed)) return;
  std::string text;
  {
    const std::scoped_lock lock(printed_mutex);
    text.swap(printed);
    has_printed = false;
  }
  nb::print(to_str(text), nb::str(""));
}

void raise_in_python(const Error& error) {
  const char* const name = error.kind() == Error::Kind::input    ? "InputError"
                           : error.kind() == Error::Kind::device ? "DeviceError"
                                                                 : "Error";
  const nb::object type = nb::module_::import_("wavegrid._errors").attr(name);
  PyErr_SetObject(type.ptr(), to_str(error.what()).ptr());
}

}  // namespace

bool is_interrupted() {
  ThreadState& state = thread_state;
  if (state.has_raised || PyThread_get_thread_ident() != main_thread) return state.has_raised;
  const Clock::time_point now = Clock::now();
  if (now < state.next_look) return false;
  state.next_look = now + signal_interval;
  const nb::gil_scoped_acquire acquired;
  state.is_inside_launch = true;
  try {
    write_printed();
    state.has_raised = PyErr_CheckSignals() != 0;
  } catch (nb::python_error& error) {
    error.restore();
    state.has_raised = true;
  }
  state.is_inside_launch = false;
  return state.has_raised;
}

void throw_if_interrupted() {
  if (!is_interrupted()) return;
  const nb::gil_scoped_acquire acquired;
  thread_state.has_raised = false;
  throw Interruption();
}

void print_later(std::string_view text) {
  const std::scoped_lock lock(printed_mutex);
  printed += text;
  has_printed = true;
}

nb::str to_str(std::string_view text) {
  PyObject* const decoded =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "replace");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

void begin_call() {
  if (thread_state.is_inside_launch)
    throw std::runtime_error("a signal handler cannot use wavegrid while a kernel runs");
}

void end_call(const std::exception_ptr& error) {
  ThreadState& state = thread_state;
  if (!state.doomed.empty()) {
    const nb::gil_scoped_release released;
    state.doomed.clear();
  }
  if (std::exchange(state.has_raised, false)) throw nb::python_error();
  write_printed();
  if (error) std::rethrow_exception(error);
}

bool is_inside_launch() {
  return thread_state.is_inside_launch;
}

void destroy_after_launch(std::shared_ptr<void> object) {
  thread_state.doomed.push_back(std::move(object));
}

void bind_calls(nb::module_& module) {
  module.def("set_main_thread", [](unsigned long ident) { main_thread = ident; }, nb::arg("ident"));
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise_in_python(error);
    } catch (const Interruption& interruption) {
      nb::python_error(interruption.raised).restore();
    }
  });
}

}  // namespace wavegrid::python
