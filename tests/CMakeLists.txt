find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)
find_program(WAVEGRID_PYTHON NAMES python3 python REQUIRED)

add_custom_target(test_programs)
if(WAVEGRID_FETCH_DEPENDENCIES)
  # GoogleTest and the validation layer need the C++ runtime that came with them.
  link_directories("${wavegrid_prefix}/lib")
endif()

function(wavegrid_test_program name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_executable(${name} EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE ${wavegrid_parts} ${ARGN} GTest::gtest_main rapidcheck)
  add_dependencies(test_programs ${name})
endfunction()

# What several programs share.
function(wavegrid_test_part name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${sources})
  target_include_directories(${name} PRIVATE .)
  target_link_libraries(${name} PRIVATE wavegrid_internal)
  # They are mostly tables, which take far longer to optimise than to run.
  target_compile_options(${name} PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
endfunction()
wavegrid_test_part(wavegrid_module_trials module)

# Every test runs with the validation layers on, and fails if they say anything.
set(environment
    "WAVEGRID_VALIDATE=1"
    "WAVEGRID_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache"
    "WAVEGRID_TUNING_DIR=${CMAKE_CURRENT_BINARY_DIR}/tuning"
    "WAVEGRID_COMMAND=$<TARGET_FILE:wavegrid_command>"
    "LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp:print_suppressions=0"
    # GCC 12 can misjudge the thread-local storage of opened libraries, and crash in the leak check.
    "ASAN_OPTIONS=intercept_tls_get_addr=0"
    # On AMD's processors lavapipe keeps a table for good, which is a leak once it is unloaded.
    "VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1"
    "PYTHONDONTWRITEBYTECODE=1")
if(WAVEGRID_FETCH_DEPENDENCIES)
  # The layer's manifest gives no folder.
  file(READ "${wavegrid_prefix}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json" manifest)
  string(JSON manifest SET "${manifest}" layer library_path "\"${wavegrid_prefix}/lib/libVkLayer_khronos_validation.so\"")
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/layers/validation.json" "${manifest}")
  list(APPEND environment "VK_LAYER_PATH=${CMAKE_CURRENT_BINARY_DIR}/layers")
endif()

function(wavegrid_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "COMMAND;ENVIRONMENT;LABELS")
  add_test(NAME ${name} COMMAND ${test_COMMAND} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment};${test_ENVIRONMENT}"
                       FAIL_REGULAR_EXPRESSION "Vulkan validation:" TIMEOUT 1200 LABELS "${test_LABELS}")
endfunction()

wavegrid_test_program(wavegrid-unit-tests unit wavegrid_io wavegrid_suite)
wavegrid_test(unit COMMAND wavegrid-unit-tests)

# Vulkan's device is the best GPU, else lavapipe, where the vector width sets the wave width.
set(algorithms Bins.*:DeviceCount.*:Reduce.*:Runs.*:Scan.*:Selection.*:Sort.*)
wavegrid_test_program(wavegrid-device-tests device wavegrid_module_trials)
foreach(width 4 8 16)
  math(EXPR bits "32 * ${width}")
  wavegrid_test(device-width-${width} COMMAND wavegrid-device-tests --gtest_filter=-Large.*:${algorithms}
                ENVIRONMENT WAVEGRID_DEVICE=vulkan LP_NATIVE_VECTOR_WIDTH=${bits} WAVEGRID_TEST_SOFTWARE_WIDTH=${width})
endforeach()
wavegrid_test(device-vulkan-1.1 COMMAND wavegrid-device-tests --gtest_filter=-Large.*:${algorithms}
              ENVIRONMENT WAVEGRID_DEVICE=vulkan WAVEGRID_TEST_MINIMAL=1)
wavegrid_test(device-large COMMAND wavegrid-device-tests --gtest_filter=Large.* ENVIRONMENT WAVEGRID_DEVICE=vulkan)
set_tests_properties(device-large PROPERTIES SKIP_REGULAR_EXPRESSION "it needs a GPU")

# The same on the engine: at every width, as a real GPU, out of lockstep, and with narrower vectors.
function(wavegrid_engine_test name device options)
  wavegrid_test(device-${name} COMMAND wavegrid-device-tests --gtest_filter=-Vulkan.*:${algorithms}
                ENVIRONMENT WAVEGRID_DEVICE=${device} "WAVEGRID_TEST_ENGINE=${options}" ${ARGN})
endfunction()
foreach(width 4 8 16 32 64 128)
  wavegrid_engine_test(cpu-${width} cpu:${width} "" WAVEGRID_TEST_SOFTWARE_WIDTH=${width})
endforeach()
wavegrid_engine_test(cpu-nvidia cpu:nvidia "")
wavegrid_engine_test(cpu-hostile cpu:64 hostile)
wavegrid_engine_test(cpu-avx2 cpu:16 avx2)
wavegrid_engine_test(cpu-baseline cpu:64 baseline)
# The sanitizers skip tests with the label `repeat`, which run the same host code as others.
set_tests_properties(device-width-8 device-width-16 device-cpu-8 device-cpu-16 device-cpu-32 device-cpu-64
                     PROPERTIES LABELS repeat)

# The algorithms take many pipelines, and lavapipe is slow to compile each.
function(wavegrid_algorithm_test name filter)
  wavegrid_test(algorithms-${name} COMMAND wavegrid-device-tests --gtest_filter=${filter} ENVIRONMENT ${ARGN})
endfunction()
wavegrid_algorithm_test(lavapipe ${algorithms} WAVEGRID_DEVICE=vulkan LABELS repeat)
wavegrid_algorithm_test(lavapipe-16 Sort.* WAVEGRID_DEVICE=vulkan LP_NATIVE_VECTOR_WIDTH=512 LABELS repeat)
wavegrid_algorithm_test(vulkan-1.1 DeviceCount.*:Scan.* WAVEGRID_DEVICE=vulkan WAVEGRID_TEST_MINIMAL=1 LABELS repeat)
foreach(device 4 8 16 32 64 128 nvidia)
  wavegrid_algorithm_test(cpu-${device} ${algorithms} WAVEGRID_DEVICE=cpu:${device} LABELS repeat)
endforeach()
wavegrid_algorithm_test(cpu-hostile ${algorithms} WAVEGRID_DEVICE=cpu:64 WAVEGRID_TEST_ENGINE=hostile LABELS repeat)
wavegrid_algorithm_test(cpu-minimum ${algorithms}:Compact.*:Histogram.* WAVEGRID_DEVICE=cpu:vulkan-minimum)

wavegrid_test_program(wavegrid-engine-tests engine wavegrid_module_trials)
wavegrid_test(engine COMMAND wavegrid-engine-tests --gtest_filter=-*Primitives*)
wavegrid_test(engine-primitives COMMAND wavegrid-engine-tests --gtest_filter=*Primitives*)

find_program(WAVEGRID_GLSLANG glslang HINTS "${wavegrid_prefix}/bin")
wavegrid_test(check-rules COMMAND "${WAVEGRID_PYTHON}" tests/rules/test_rules.py
              ENVIRONMENT "WAVEGRID_GLSLANG=$<$<BOOL:${WAVEGRID_GLSLANG}>:${WAVEGRID_GLSLANG}>")
wavegrid_test_part(wavegrid_shipped_workloads shipped)
wavegrid_test_program(wavegrid-check-tests check wavegrid_shipped_workloads wavegrid_module_trials)
wavegrid_test(check COMMAND wavegrid-check-tests --gtest_filter=-Shipped*)
wavegrid_test(check-shipped COMMAND wavegrid-check-tests --gtest_filter=Shipped* LABELS repeat)

block()
  list(REMOVE_ITEM wavegrid_parts wavegrid_kernels)
  wavegrid_test_program(wavegrid-mutation-tests mutation wavegrid_shipped_workloads wavegrid_module_trials)
endblock()
add_dependencies(wavegrid-mutation-tests wavegrid_kernels)
target_compile_definitions(wavegrid-mutation-tests PRIVATE WAVEGRID_KERNEL_DIR="${PROJECT_BINARY_DIR}/src")
wavegrid_test(check-mutation COMMAND wavegrid-mutation-tests LABELS repeat)
wavegrid_test_program(wavegrid-translation-tests translation wavegrid_shipped_workloads wavegrid_module_trials)
wavegrid_test(cuda-shipped COMMAND wavegrid-translation-tests --gtest_filter=Nvrtc.* LABELS repeat)
set_tests_properties(cuda-shipped PROPERTIES SKIP_REGULAR_EXPRESSION "it needs NVRTC")
foreach(program wavegrid-check-tests wavegrid-mutation-tests wavegrid-translation-tests)
  target_compile_definitions(${program} PRIVATE WAVEGRID_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()

foreach(device vulkan cpu)
  wavegrid_test(command-${device} COMMAND "${WAVEGRID_PYTHON}" -m unittest discover -s tests/command
                ENVIRONMENT WAVEGRID_DEVICE=${device})
endforeach()
foreach(device auto vulkan cpu:vulkan-minimum)
  string(REPLACE ":" "-" name "demo-${device}")
  wavegrid_test(${name} COMMAND wavegrid-demo "${CMAKE_CURRENT_BINARY_DIR}/${name}.png"
                ENVIRONMENT WAVEGRID_DEVICE=${device})
endforeach()
wavegrid_test(command-plan COMMAND "${WAVEGRID_PYTHON}" tests/plan/test_plan.py ENVIRONMENT PYTHONPATH=tests/command)
wavegrid_test(metal-export COMMAND "${WAVEGRID_PYTHON}" tests/metal/test_export.py
              ENVIRONMENT "WAVEGRID_CXX=${CMAKE_CXX_COMPILER}")
wavegrid_test(command-tune COMMAND "${WAVEGRID_PYTHON}" tests/tune/test_tune.py ENVIRONMENT PYTHONPATH=tests/command)
wavegrid_test(command-profile COMMAND "${WAVEGRID_PYTHON}" -m unittest discover -s tests/profile
              ENVIRONMENT "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/command")
wavegrid_test(pages COMMAND "${WAVEGRID_PYTHON}" tests/pages/test_pages.py Files)
wavegrid_test(pages-browser COMMAND "${WAVEGRID_PYTHON}" tests/pages/test_pages.py -v InBrowser)
set_tests_properties(pages-browser PROPERTIES SKIP_REGULAR_EXPRESSION "it needs Chromium")
wavegrid_test(layers COMMAND "${WAVEGRID_PYTHON}" tests/check_layers.py)

if(WAVEGRID_PYTHON_MODULE)
  add_subdirectory(python)
endif()
add_subdirectory(adoption)
add_subdirectory(cuda)
add_subdirectory(driver)
add_subdirectory(fuzz)
add_subdirectory(watch)
add_subdirectory(programs)

# The manual's C++ is compiled and run, its kernels are loaded, and its commands are typed.
file(GLOB pages CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/docs/*.md")
set(snippets "${CMAKE_CURRENT_SOURCE_DIR}/docs/snippets.py")
add_custom_command(OUTPUT snippets.cpp DEPENDS "${snippets}" ${pages} VERBATIM
                   COMMAND "${WAVEGRID_PYTHON}" "${snippets}" extract snippets.cpp ${pages})
add_executable(wavegrid-snippets EXCLUDE_FROM_ALL snippets.cpp)
target_link_libraries(wavegrid-snippets PRIVATE wavegrid::wavegrid)
add_dependencies(test_programs wavegrid-snippets)
wavegrid_test(docs COMMAND "${WAVEGRID_PYTHON}" "${snippets}" run $<TARGET_FILE:wavegrid-snippets> ${pages})

add_test(NAME archive COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/packaging/check.sh" archive
                              "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
set_tests_properties(archive PROPERTIES LABELS packaging)
if(WAVEGRID_PYTHON_MODULE)
  add_subdirectory(python/cluster)
  add_test(NAME wheel COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/packaging/check.sh" wheel "${WAVEGRID_MODULE_PYTHON}")
  set_tests_properties(wheel PROPERTIES LABELS packaging)
endif()

# Each width takes its own seeds, since lavapipe's time to compile allows only a few. A GPU's
# driver gets about one kernel in a hundred wrong, and none of these is known to be one.
wavegrid_test_program(wavegrid-differential-tests differential SPIRV-Tools-opt)
foreach(width 4 8 16)
  math(EXPR bits "32 * ${width}")
  math(EXPR seed "300000 + 8 * ${width}")
  wavegrid_test(differential-width-${width} COMMAND wavegrid-differential-tests --gtest_filter=RandomKernels.*
                ENVIRONMENT LP_NATIVE_VECTOR_WIDTH=${bits} WAVEGRID_TEST_SEED=${seed})
endforeach()
set_tests_properties(differential-width-8 differential-width-16 PROPERTIES LABELS repeat)
wavegrid_test(differential-generator COMMAND wavegrid-differential-tests --gtest_filter=Generator.*)
