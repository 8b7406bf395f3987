function(wavegrid_get_dependencies)
  find_program(WAVEGRID_PYTHON NAMES python3 python REQUIRED)
  execute_process(
    COMMAND "${WAVEGRID_PYTHON}" "${PROJECT_SOURCE_DIR}/tools/get_dependencies.py"
            --folder "${WAVEGRID_DEPENDENCY_DIR}" ${ARGN}
    COMMAND_ERROR_IS_FATAL ANY)
endfunction()

if(WAVEGRID_FETCH_DEPENDENCIES)
  wavegrid_get_dependencies()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS tools/dependencies.json)
  file(REAL_PATH "${WAVEGRID_DEPENDENCY_DIR}/build" wavegrid_prefix)
  list(PREPEND CMAKE_PREFIX_PATH "${WAVEGRID_DEPENDENCY_DIR}/slang" "${wavegrid_prefix}")
  # pip may build in a temporary clone, so ccache must see paths relative to that.
  if(WAVEGRID_WHEEL AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
    set(CMAKE_CXX_COMPILER_LAUNCHER env "CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}" CCACHE_NOHASHDIR=1
                                    "${wavegrid_prefix}/bin/ccache")
  endif()
endif()

# wavegrid::vulkan takes only headers from its dependencies, so those serve any platform.
find_package(Threads REQUIRED)
find_package(VulkanHeaders CONFIG REQUIRED)
find_package(SPIRV-Headers CONFIG REQUIRED)
find_path(WAVEGRID_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
if(NOT TARGET fmt::fmt-header-only)
  find_package(fmt 11 CONFIG REQUIRED)
endif()
if(WAVEGRID_NATIVE_BUILD)
  return()
endif()

find_package(Slang REQUIRED)
find_package(SPIRV-Tools CONFIG REQUIRED)
find_package(SPIRV-Tools-opt CONFIG REQUIRED)
find_package(glslang CONFIG REQUIRED)
find_package(PNG REQUIRED)
find_path(WAVEGRID_VMA_INCLUDE_DIR vk_mem_alloc.h PATH_SUFFIXES vma REQUIRED)

# A project that pulls wavegrid in may have built these already.
if(NOT TARGET nlohmann_json::nlohmann_json)
  find_package(nlohmann_json CONFIG REQUIRED)
endif()
if(NOT TARGET hwy::hwy)
  find_package(hwy 1.3 CONFIG REQUIRED)
endif()
if(NOT TARGET CLI11::CLI11)
  find_package(CLI11 CONFIG REQUIRED)
endif()

# The libraries that wavegrid opens at run time go in lib/wavegrid, here as in an installation.
set(wavegrid_opened_libraries ${Slang_LIBRARIES})
if(WAVEGRID_FETCH_DEPENDENCIES)
  list(APPEND wavegrid_opened_libraries "${wavegrid_prefix}/lib/libvulkan.so.1")
  if(WAVEGRID_BUNDLE_LAVAPIPE)
    list(APPEND wavegrid_opened_libraries "${wavegrid_prefix}/lib/libvulkan_lvp.so")
  endif()
endif()
set(linked_here ${wavegrid_opened_libraries})
if(WAVEGRID_FETCH_DEPENDENCIES AND WAVEGRID_DEVELOPER)  # the tests and the benchmark use lavapipe
  list(APPEND linked_here "${wavegrid_prefix}/lib/libvulkan_lvp.so")
endif()
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/lib/wavegrid")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/lib/wavegrid")
foreach(library IN LISTS linked_here)
  cmake_path(GET library FILENAME name)
  file(CREATE_LINK "${library}" "${PROJECT_BINARY_DIR}/lib/wavegrid/${name}" SYMBOLIC)
endforeach()
