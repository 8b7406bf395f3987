// Formatted text and errors, without the cost of fmt's full header in every file.
#pragma once

#include <string>
#include <string_view>

#include <fmt/base.h>

#include <wavegrid/error.hpp>

namespace wavegrid {

std::string vtext(fmt::string_view format, fmt::format_args arguments);
[[noreturn]] void vfail(Error::Kind kind, fmt::string_view format, fmt::format_args arguments);

template <class... Args>
std::string text(fmt::format_string<Args...> format, Args&&... arguments) {
  return vtext(format.get(), fmt::make_format_args(arguments...));
}

/// The user's error.
template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... arguments) {
  vfail(Error::Kind::input, format.get(), fmt::make_format_args(arguments...));
}

/// The device's, or the machine's.
template <class... Args>
[[noreturn]] void fail_device(fmt::format_string<Args...> format, Args&&... arguments) {
  vfail(Error::Kind::device, format.get(), fmt::make_format_args(arguments...));
}

/// Ours. It is checked in release builds too.
template <class... Args>
[[noreturn]] void fail_internal(fmt::format_string<Args...> format, Args&&... arguments) {
  vfail(Error::Kind::internal, format.get(), fmt::make_format_args(arguments...));
}

/// Runs `body`, and puts `context` in front of the text of any Error that it throws.
template <class Body>
auto with_context(std::string_view context, const Body& body) {
  try {
    return body();
  } catch (const Error& error) {
    throw Error(error.kind(), std::string(context) + ": " + error.what());
  }
}

}  // namespace wavegrid
