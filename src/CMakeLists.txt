# One object library a folder. The shared library, the command and the tests are made of them.
function(wavegrid_part name folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  add_library(wavegrid_${name} OBJECT ${sources})
  target_link_libraries(wavegrid_${name} PUBLIC wavegrid_internal ${ARGN})
endfunction()

add_library(wavegrid_internal INTERFACE)
target_include_directories(wavegrid_internal INTERFACE "${PROJECT_SOURCE_DIR}/include" .)
target_include_directories(wavegrid_internal SYSTEM INTERFACE
  "$<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(wavegrid_internal INTERFACE WAVEGRID_VERSION="${PROJECT_VERSION}")
target_compile_features(wavegrid_internal INTERFACE cxx_std_20)
target_link_libraries(wavegrid_internal INTERFACE Threads::Threads ${CMAKE_DL_LIBS})

if(WAVEGRID_NATIVE_BUILD)
  wavegrid_vulkan_from_sources()
  return()
endif()

wavegrid_part(support support nlohmann_json::nlohmann_json)
wavegrid_part(types types)
wavegrid_part(geometry geometry nlohmann_json::nlohmann_json)
wavegrid_part(spirv spirv SPIRV-Headers::SPIRV-Headers SPIRV-Tools)
wavegrid_part(compile compile wavegrid_spirv nlohmann_json::nlohmann_json glslang::glslang
              glslang::SPIRV glslang::glslang-default-resource-limits)
wavegrid_part(port port wavegrid_spirv SPIRV-Tools-opt)
wavegrid_part(engine engine wavegrid_spirv hwy::hwy)
wavegrid_part(runtime runtime wavegrid_spirv nlohmann_json::nlohmann_json)
wavegrid_part(backend backend wavegrid_spirv Vulkan::Headers)
wavegrid_part(algorithm algorithm wavegrid_spirv)
wavegrid_part(report report nlohmann_json::nlohmann_json)
wavegrid_part(check check wavegrid_spirv)
wavegrid_part(profile profile wavegrid_spirv)
wavegrid_part(watch watch wavegrid_spirv nlohmann_json::nlohmann_json)
wavegrid_part(analysis analysis wavegrid_spirv)
wavegrid_part(timing timing)
wavegrid_part(io io PNG::PNG)
wavegrid_part(suite bench nlohmann_json::nlohmann_json)
wavegrid_part(cli cli CLI11::CLI11 nlohmann_json::nlohmann_json)

target_include_directories(wavegrid_support SYSTEM PRIVATE "${WAVEGRID_XXHASH_INCLUDE_DIR}")
target_include_directories(wavegrid_check SYSTEM PRIVATE "${WAVEGRID_XXHASH_INCLUDE_DIR}")
target_include_directories(wavegrid_compile SYSTEM PRIVATE "${Slang_INCLUDE_DIR}")
# The compilers are built without RTTI, so UBSan cannot check their objects' types.
target_compile_options(wavegrid_compile PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang>:-fno-sanitize=vptr>")
# The engine's results must not depend on what the compiler fuses, and its registers are read as
# several types. Unoptimised, it is too slow to test.
foreach(part engine check profile)
  target_compile_options(wavegrid_${part} PRIVATE
    "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-ffp-contract=off;-fno-strict-aliasing;$<$<CONFIG:Debug>:-O1>>")
endforeach()
# Its chunks of 16 lanes need vectors of a fixed size, and each further target takes time to build.
target_compile_definitions(wavegrid_engine PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3_DL|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_ALL_SVE|HWY_RVV)")
cmake_path(GET Slang_compiler_LIBRARY FILENAME slang_name)
target_compile_definitions(wavegrid_compile PRIVATE WAVEGRID_SLANG_LIBRARY="${slang_name}")
target_include_directories(wavegrid_backend SYSTEM PRIVATE "${WAVEGRID_VMA_INCLUDE_DIR}")
target_compile_definitions(wavegrid_backend PUBLIC VK_NO_PROTOTYPES)

wavegrid_spirv_grammar(wavegrid_spirv)

set(profiles "${CMAKE_CURRENT_SOURCE_DIR}/geometry/profiles")
file(GLOB profile_files CONFIGURE_DEPENDS RELATIVE "${profiles}" "${profiles}/*.json")
wavegrid_embed(wavegrid_geometry geometry/profile.hpp wavegrid::geometry::profile_files
               "${profiles}" ${profile_files})

wavegrid_embed(wavegrid_port port/cuda/prelude.hpp wavegrid::port::cuda::prelude_files
               "${CMAKE_CURRENT_SOURCE_DIR}/port/cuda/prelude" ptx.cuh base.cuh numbers.cuh waves.cuh)

# The scripts are joined in this order.
wavegrid_embed(wavegrid_report report/page.hpp wavegrid::report::page_files
               "${CMAKE_CURRENT_SOURCE_DIR}/report/page" page.html page.css
               dom.js grid.js group.js source.js plan.js profile.js check.js main.js)

# The Slang modules are compiled in as source. So are the algorithms' kernels, for the sake of users'
# operators, and as SPIR-V for all else.
set(shaders "${PROJECT_SOURCE_DIR}/shaders")
file(GLOB module_files CONFIGURE_DEPENDS RELATIVE "${shaders}" "${shaders}/*.slang" "${shaders}/*/*.slang")
wavegrid_embed(wavegrid_compile compile/shader_module.hpp wavegrid::compile::shader_module_files
               "${shaders}" ${module_files})

set(compiler_parts wavegrid_support wavegrid_types wavegrid_geometry wavegrid_spirv wavegrid_compile)
add_executable(wavegrid_compile_kernel ../tools/compile_kernel.cpp)
target_link_libraries(wavegrid_compile_kernel PRIVATE ${compiler_parts})
set_target_properties(wavegrid_compile_kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")

file(GLOB kernel_sources CONFIGURE_DEPENDS "${shaders}/algorithm/*.slang")
# Each is named by its source, then by its macros, with a dash before a value.
foreach(name compact groups_for histogram histogram.DOUBLES runs sort sort_count
             reduce.WORDS-1.POSITIONS reduce.WORDS-2.POSITIONS
             scatter.NUMBER-uint scatter.NUMBER-uint64_t scatter.NUMBER-float scatter.NUMBER-double
             scatter.NUMBER-float.BY_SWAPS)
  list(APPEND kernels ${name}.spv)
endforeach()
foreach(source by_key reduce scan scatter_once)
  list(APPEND kernels ${source}.WORDS-1.spv ${source}.WORDS-2.spv ${source}.WORDS-2.DOUBLES.spv)
endforeach()
foreach(name ${kernels})
  string(REPLACE "." ";" macros ${name})
  list(POP_FRONT macros source)
  list(POP_BACK macros)
  add_custom_command(
    OUTPUT ${name}
    COMMAND "${CMAKE_COMMAND}" -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:wavegrid_compile_kernel>
            "${shaders}/algorithm/${source}.slang" ${name} ${macros}
    DEPENDS wavegrid_compile_kernel ${kernel_sources}
    VERBATIM)
endforeach()
# A part of their own, so that the mutation test can link other kernels in their place.
add_library(wavegrid_kernels OBJECT)
target_link_libraries(wavegrid_kernels PUBLIC wavegrid_internal)
wavegrid_embed(wavegrid_kernels algorithm/library.hpp wavegrid::algorithm::kernel_files
               "${CMAKE_CURRENT_BINARY_DIR}" ${kernels})

set(wavegrid_parts ${compiler_parts} wavegrid_port wavegrid_engine wavegrid_runtime wavegrid_backend wavegrid_algorithm
                   wavegrid_kernels wavegrid_report wavegrid_check wavegrid_profile wavegrid_watch wavegrid_timing
                   wavegrid_analysis)
set(wavegrid_parts ${wavegrid_parts} PARENT_SCOPE)

add_library(wavegrid SHARED)
add_library(wavegrid::wavegrid ALIAS wavegrid)
target_link_libraries(wavegrid PRIVATE ${wavegrid_parts})
target_include_directories(wavegrid PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(wavegrid PUBLIC cxx_std_20)
set_target_properties(wavegrid PROPERTIES VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

wavegrid_vulkan_from_objects()
wavegrid_driver_library()

add_executable(wavegrid_command)
target_link_libraries(wavegrid_command PRIVATE wavegrid_cli wavegrid_suite wavegrid_timing wavegrid_io wavegrid_support wavegrid)
add_dependencies(wavegrid_command wavegrid_driver)
set_target_properties(wavegrid_command PROPERTIES OUTPUT_NAME wavegrid EXPORT_NAME command)
