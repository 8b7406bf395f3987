// How a call leaves Python and comes back.
//
// The engine holds its device's lock for a whole launch, and takes the GIL now and then to look for
// Ctrl-C. So whatever may take that lock, destructors included, must let go of the GIL first.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include "parts.hpp"

namespace wavegrid::python {

/// For EngineOptions. It runs Python's signal handlers, and says whether one has raised.
bool is_interrupted();
/// The same for callbacks that stop work by throwing.
void throw_if_interrupted();
/// For EngineOptions. The text goes to `sys.stdout`.
void print_later(std::string_view text);

/// Text that names users' files or quotes their source need not be UTF-8.
nb::str to_str(std::string_view text);

void begin_call();
/// Throws what a signal handler raised, else `error` if there is one.
void end_call(const std::exception_ptr& error);

template <class Work>
auto without_gil(const Work& work) {
  if constexpr (std::is_void_v<decltype(work())>) {
    std::exception_ptr error;
    begin_call();
    {
      const nb::gil_scoped_release released;
      try {
        work();
      } catch (const std::exception&) {
        error = std::current_exception();
      }
    }
    end_call(error);
  } else {
    std::optional<decltype(work())> result;
    without_gil([&] { result.emplace(work()); });
    return std::move(*result);  // NOLINT(bugprone-unchecked-optional-access): else it threw
  }
}

/// Whether this thread runs Python's code from inside a launch.
bool is_inside_launch();
void destroy_after_launch(std::shared_ptr<void> object);

/// A value whose destructor may take a device's lock, for Python to own.
template <class T>
struct Held {
  T value;

  explicit Held(T held) : value(std::move(held)) {}
  Held(Held&& other) noexcept : value(std::move(other.value)) { other.is_moved_ = true; }
  Held& operator=(Held&&) = delete;
  ~Held() {
    if (is_moved_) return;
    if (is_inside_launch()) {
      destroy_after_launch(std::make_shared<T>(std::move(value)));
    } else {
      const nb::gil_scoped_release released;
      const T last = std::move(value);
    }
  }

 private:
  bool is_moved_ = false;
};

}  // namespace wavegrid::python
