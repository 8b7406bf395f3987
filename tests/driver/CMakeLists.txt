# Programs in plain Vulkan, which reach wavegrid only through the loader.
find_library(WAVEGRID_VULKAN_LOADER NAMES vulkan libvulkan.so.1 HINTS "${wavegrid_prefix}/lib" REQUIRED)
set(manifest "${PROJECT_BINARY_DIR}/lib/wavegrid/wavegrid_icd.json")

add_library(wavegrid_driver_fixture OBJECT EXCLUDE_FROM_ALL fixture.cpp glsl.cpp instance.cpp)
target_include_directories(wavegrid_driver_fixture PUBLIC ..)
target_compile_features(wavegrid_driver_fixture PUBLIC cxx_std_20)
# They take far longer to optimise than to run.
target_compile_options(wavegrid_driver_fixture PUBLIC "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-O0>")
target_link_libraries(wavegrid_driver_fixture PUBLIC Vulkan::Headers "${WAVEGRID_VULKAN_LOADER}" GTest::gtest_main
                      glslang::glslang glslang::SPIRV glslang::glslang-default-resource-limits)
set_source_files_properties(instance.cpp PROPERTIES COMPILE_DEFINITIONS
  "WAVEGRID_DRIVER_MANIFEST=\"${manifest}\";WAVEGRID_LAYER_DIR=\"${PROJECT_BINARY_DIR}/tests/layers\"")

# The program wavegrid-NAME-tests and the test NAME, of the files in FOLDER that end in _test.cpp.
function(wavegrid_driver_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*_test.cpp")
  add_executable(wavegrid-${name}-tests EXCLUDE_FROM_ALL ${sources} ${ARGN})
  target_link_libraries(wavegrid-${name}-tests PRIVATE wavegrid_driver_fixture)
  add_dependencies(wavegrid-${name}-tests wavegrid_driver)
  add_dependencies(test_programs wavegrid-${name}-tests)
  wavegrid_test(${name} COMMAND wavegrid-${name}-tests)
endfunction()
wavegrid_driver_tests(driver . images.cpp)

# Python and vulkaninfo cannot open a driver that was built with the sanitizers, hence the label.
set(on_driver "VK_DRIVER_FILES=${manifest}" VK_LOADER_LAYERS_DISABLE=~implicit~)
set(tools ${on_driver} "WAVEGRID_VULKAN_REGISTRY=${WAVEGRID_VULKAN_REGISTRY}" "WAVEGRID_OBJDUMP=${CMAKE_OBJDUMP}"
          "WAVEGRID_VULKAN_LOADER=${WAVEGRID_VULKAN_LOADER}")
wavegrid_test(driver-linkage COMMAND "${WAVEGRID_PYTHON}" tests/driver/test_library.py Linkage ENVIRONMENT ${tools})
wavegrid_test(driver-commands COMMAND "${WAVEGRID_PYTHON}" tests/driver/test_library.py -k Commands
              ENVIRONMENT ${tools} LABELS repeat)
find_program(WAVEGRID_VULKANINFO vulkaninfo HINTS "${wavegrid_prefix}/bin")
if(WAVEGRID_VULKANINFO OR WAVEGRID_FETCH_DEPENDENCIES)
  wavegrid_test(driver-profiles COMMAND "${WAVEGRID_PYTHON}" tests/driver/test_profiles.py
                ENVIRONMENT ${tools} "WAVEGRID_VULKANINFO=${WAVEGRID_VULKANINFO}" LABELS repeat)
endif()

# wavegrid's own Vulkan back end is a program like any other.
set(slow Large.*:Compact.*:Histogram.*:${algorithms})
foreach(width 4 8 16 32 64 128)
  set(label repeat)
  if(width EQUAL 32)
    set(label "")
  endif()
  wavegrid_test(driver-device-${width} COMMAND wavegrid-device-tests --gtest_filter=-${slow}
                ENVIRONMENT ${on_driver} WAVEGRID_DEVICE=vulkan WAVEGRID_AS=${width} WAVEGRID_TEST_SOFTWARE_WIDTH=${width}
                LABELS ${label})
endforeach()
wavegrid_test(driver-algorithms COMMAND wavegrid-device-tests --gtest_filter=Compact.*:DeviceCount.*:Histogram.*:Sort.*
              ENVIRONMENT ${on_driver} WAVEGRID_DEVICE=vulkan WAVEGRID_AS=64 LABELS repeat)
