# The CUDA back end over stand-ins for the driver and NVRTC, so that it needs neither.
set(stand_ins "${CMAKE_CURRENT_BINARY_DIR}/lib")
function(wavegrid_stand_in source name version)
  add_library(wavegrid_stand_in_${source} SHARED EXCLUDE_FROM_ALL stand_in/${source}.cpp emulator/build.cpp)
  target_compile_definitions(wavegrid_stand_in_${source} PRIVATE WAVEGRID_TEST_CXX="${CMAKE_CXX_COMPILER}"
                             WAVEGRID_EMULATOR_HEADER="${CMAKE_CURRENT_SOURCE_DIR}/emulator/language.h")
  target_include_directories(wavegrid_stand_in_${source} PUBLIC ..)
  target_link_libraries(wavegrid_stand_in_${source} PRIVATE wavegrid_internal)
  set_target_properties(wavegrid_stand_in_${source} PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                        LIBRARY_OUTPUT_DIRECTORY "${stand_ins}")
endfunction()
wavegrid_stand_in(driver cuda 1)
wavegrid_stand_in(nvrtc nvrtc 13)

wavegrid_test_program(wavegrid-cuda-host-tests . wavegrid_stand_in_driver)
add_dependencies(wavegrid-cuda-host-tests wavegrid_stand_in_nvrtc)
target_compile_options(wavegrid-cuda-host-tests PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
find_path(WAVEGRID_CUDA_INCLUDE_DIR cuda.h HINTS ENV CUDA_HOME ENV CUDA_PATH /usr/local/cuda PATH_SUFFIXES include)
if(WAVEGRID_CUDA_INCLUDE_DIR)
  target_compile_definitions(wavegrid-cuda-host-tests PRIVATE WAVEGRID_CUDA_H="${WAVEGRID_CUDA_INCLUDE_DIR}/cuda.h")
endif()

set(script "${PROJECT_SOURCE_DIR}/tests/docs/snippets.py")
set(page "${PROJECT_SOURCE_DIR}/docs/cuda.md")
add_custom_command(OUTPUT manual_0.inc DEPENDS "${script}" "${page}" VERBATIM
                   COMMAND "${WAVEGRID_PYTHON}" "${script}" fragments . "${page}")
target_sources(wavegrid-cuda-host-tests PRIVATE manual_0.inc)
target_include_directories(wavegrid-cuda-host-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

wavegrid_test(cuda-host COMMAND wavegrid-cuda-host-tests ENVIRONMENT "WAVEGRID_NVRTC=${stand_ins}")
wavegrid_test(cuda-host-command COMMAND "${WAVEGRID_PYTHON}" tests/cuda/test_command.py
              ENVIRONMENT PYTHONPATH=tests/command "WAVEGRID_NVRTC=${stand_ins}")

# The same stand-ins can run what the translation writes, at half a second for each kernel.
set(emulated "WAVEGRID_NVRTC=${stand_ins}" WAVEGRID_TEST_EMULATE=1 WAVEGRID_DEVICE=cuda)
string(JOIN ".*:" suites Reconvergence Translation Atomics FloatMath Integers Conversions Matrices Layouts Addresses Arguments
       DescriptorArrays Kernels Grids Waves Waves/Match WaveArithmetic WaveLanes MetalModule MemoryModel DeviceCount)
wavegrid_test(cuda-emulated COMMAND wavegrid-device-tests --gtest_filter=${suites}.* ENVIRONMENT ${emulated} LABELS repeat)
wavegrid_test(cuda-emulated-flow COMMAND wavegrid-device-tests --gtest_filter=Reconvergence.*:Translation.*:Integers.*:Layouts.*
              ENVIRONMENT ${emulated} WAVEGRID_TEST_SEED=100)
wavegrid_test(cuda-export COMMAND "${WAVEGRID_PYTHON}" tests/translation/test_export.py
              ENVIRONMENT PYTHONPATH=tests/command "WAVEGRID_TEST_CXX=${CMAKE_CXX_COMPILER}")

wavegrid_test(device-cuda COMMAND wavegrid-device-tests --gtest_filter=-Vulkan.* ENVIRONMENT WAVEGRID_DEVICE=cuda)
wavegrid_test(differential-cuda COMMAND wavegrid-differential-tests --gtest_filter=RandomKernelsOnCuda.*)
set_tests_properties(device-cuda differential-cuda PROPERTIES SKIP_REGULAR_EXPRESSION "it needs a CUDA GPU")

# Before any real driver.
set_tests_properties(cuda-host cuda-host-command cuda-emulated cuda-emulated-flow PROPERTIES
                     ENVIRONMENT_MODIFICATION "LD_LIBRARY_PATH=path_list_prepend:${stand_ins}")
