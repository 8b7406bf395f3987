# With WAVEGRID_FUZZ, libFuzzer drives each target. Without, replay.cpp does. Either way, the test
# runs it on the seeds and on found/, which keeps every input that once made it fail.
add_custom_target(fuzzers)
add_dependencies(test_programs fuzzers)

function(wavegrid_fuzz_object name)
  add_library(wavegrid_fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(wavegrid_fuzz_${name} PRIVATE wavegrid_spirv wavegrid_io)
  add_dependencies(fuzzers wavegrid_fuzz_${name})
endfunction()
wavegrid_fuzz_object(arrays)
wavegrid_fuzz_object(replay)
wavegrid_fuzz_object(spirv_mutator)

set(seeds "${CMAKE_CURRENT_BINARY_DIR}/seeds")
file(GLOB kernels CONFIGURE_DEPENDS kernels/*)
add_executable(wavegrid_fuzz_seeds EXCLUDE_FROM_ALL seeds.cpp)
target_link_libraries(wavegrid_fuzz_seeds PRIVATE ${wavegrid_parts} wavegrid_io wavegrid_fuzz_arrays)
add_custom_command(
  OUTPUT seeds.stamp
  COMMAND "${CMAKE_COMMAND}" -E rm -rf "${seeds}"
  COMMAND "${CMAKE_COMMAND}" -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:wavegrid_fuzz_seeds> "${seeds}" ${kernels}
  COMMAND "${CMAKE_COMMAND}" -E touch seeds.stamp
  DEPENDS wavegrid_fuzz_seeds ${kernels}
  VERBATIM)
add_custom_target(fuzz_seeds DEPENDS seeds.stamp)

set(FUZZ_SECONDS 60 CACHE STRING "How long the `fuzz-NAME` targets run")

function(wavegrid_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "MUTATOR" "PARTS;FLAGS")
  set(program wavegrid-fuzz-${name})
  add_executable(${program} EXCLUDE_FROM_ALL ${name}.cpp)
  target_link_libraries(${program} PRIVATE ${fuzzer_PARTS})
  add_dependencies(${program} fuzz_seeds)
  add_dependencies(fuzzers ${program})
  set(inputs "${seeds}/${name}")
  file(GLOB found CONFIGURE_DEPENDS "found/${name}/*")
  if(found)
    list(APPEND inputs "${CMAKE_CURRENT_SOURCE_DIR}/found/${name}")
  endif()
  if(NOT WAVEGRID_FUZZ)
    target_link_libraries(${program} PRIVATE wavegrid_fuzz_replay)
    wavegrid_test(fuzz-${name} COMMAND ${program} ${inputs})
    return()
  endif()
  target_link_libraries(${program} PRIVATE ${fuzzer_MUTATOR})
  target_link_options(${program} PRIVATE -fsanitize=fuzzer)
  set(flags -timeout=10 -malloc_limit_mb=256 -print_final_stats=1 ${fuzzer_FLAGS})
  wavegrid_test(fuzz-${name} COMMAND ${program} ${flags} -runs=0 ${inputs})
  add_custom_target(fuzz-${name}
    COMMAND "${CMAKE_COMMAND}" -E make_directory corpus/${name}
    COMMAND ${program} ${flags} -max_total_time=${FUZZ_SECONDS} -artifact_prefix=${CMAKE_CURRENT_BINARY_DIR}/${name}-
            corpus/${name} ${inputs}
    USES_TERMINAL VERBATIM)
endfunction()

set(array_parts wavegrid_support wavegrid_types wavegrid_io wavegrid_fuzz_arrays)
wavegrid_fuzzer(npy PARTS ${array_parts})
wavegrid_fuzzer(png PARTS ${array_parts})
wavegrid_fuzzer(text PARTS ${array_parts})
wavegrid_fuzzer(value PARTS ${array_parts} FLAGS -max_len=256)
wavegrid_fuzzer(profile PARTS wavegrid_support wavegrid_types wavegrid_geometry)
wavegrid_fuzzer(baseline PARTS wavegrid_support wavegrid_report wavegrid_types)
# Once a module is invalid, more mutations of it are wasted.
wavegrid_fuzzer(spirv PARTS ${wavegrid_parts} MUTATOR wavegrid_fuzz_spirv_mutator
                FLAGS -max_len=32768 -mutate_depth=2)
