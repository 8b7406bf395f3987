# Instruments everything for libFuzzer. tests/fuzz has the targets.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)

cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_FLAGS -fsanitize=fuzzer,address,undefined)
set(CMAKE_REQUIRED_LINK_OPTIONS ${CMAKE_REQUIRED_FLAGS})
check_cxx_source_compiles([[
  #include <ranges>
  extern "C" int LLVMFuzzerTestOneInput(const char* data, unsigned long size) {
    return std::ranges::subrange(data, data + size).empty();
  }]] WAVEGRID_HAS_LIBFUZZER)
cmake_pop_check_state()
if(NOT WAVEGRID_HAS_LIBFUZZER)
  message(FATAL_ERROR "Fuzzing needs a Clang with libFuzzer and C++20's ranges, and ${CMAKE_CXX_COMPILER} "
                      "is none. Name one: make fuzz FUZZ_CXX=/path/to/clang++")
endif()

add_compile_options(-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
add_link_options(-fsanitize=address,undefined)
