// What the targets share. An input passes if it is read, or is refused as the user's error. Any
// other exception ends the process, as do a sanitizer's report, a hang and a huge allocation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "support/fail.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

namespace wavegrid::fuzz {

/// Runs `read`, and tells whether it got through without refusing its input.
template <class Read>
bool accepts(const Read& read) {
  try {
    read();
    return true;
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::input) throw;
    return false;
  }
}

/// Runs a step that has no right to refuse, since its input is wavegrid's own.
template <class Step>
auto must(const char* what, const Step& step) {
  try {
    return step();
  } catch (const Error& error) {
    fail_internal("{}: {}", what, error.what());
  }
}

inline void require(bool holds, const char* what) {
  if (!holds) fail_internal("it is not so that {}", what);
}

}  // namespace wavegrid::fuzz
