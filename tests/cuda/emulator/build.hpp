// Makes a kernel's CUDA C++ a function on the host, with the compiler that built the tests.
#pragma once

#include <string>

namespace wavegrid::test {

/// Takes three block counts, three sizes and the parameters. On a fault it says so, and is false.
using EmulatedKernel = bool (*)(const unsigned*, const unsigned*, void**);

/// The path of a temporary library, or nothing if the compiler has printed errors.
std::string build_for_emulator(const std::string& code);

/// Loads such a library for good, and removes the file. Null if it is gone.
EmulatedKernel take_emulated_kernel(const char* path);

}  // namespace wavegrid::test
