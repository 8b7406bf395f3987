# The Vulkan driver lives in other people's processes. So it exports only the loader's entry points,
# and needs no shared library that the program might have in another version.
function(wavegrid_driver_library)
  get_target_property(headers Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
  find_file(WAVEGRID_VULKAN_REGISTRY vk.xml HINTS "${headers}/../share/vulkan/registry" REQUIRED)
  find_program(WAVEGRID_PYTHON NAMES python3 python REQUIRED)
  set(script "${PROJECT_SOURCE_DIR}/tools/vulkan_registry.py")
  add_custom_command(
    OUTPUT vulkan_registry.cpp
    COMMAND "${WAVEGRID_PYTHON}" "${script}" "${WAVEGRID_VULKAN_REGISTRY}" vulkan_registry.cpp
    DEPENDS "${script}" "${WAVEGRID_VULKAN_REGISTRY}"
    VERBATIM)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS driver/*.cpp)
  foreach(part support types geometry spirv engine check report watch)
    list(APPEND sources "$<FILTER:$<TARGET_OBJECTS:wavegrid_${part}>,EXCLUDE,/spirv/validate[.]cpp>")
  endforeach()
  add_library(wavegrid_driver MODULE ${sources} vulkan_registry.cpp)
  target_link_libraries(wavegrid_driver PRIVATE wavegrid_internal Vulkan::Headers SPIRV-Headers::SPIRV-Headers)
  target_include_directories(wavegrid_driver SYSTEM PRIVATE "$<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>")
  target_compile_definitions(wavegrid_driver PRIVATE VK_NO_PROTOTYPES)

  set(exports "${CMAKE_CURRENT_SOURCE_DIR}/driver/exports.map")
  set_target_properties(wavegrid_driver PROPERTIES OUTPUT_NAME wavegrid-driver LINK_DEPENDS "${exports}")
  # It is never unloaded, since a program may leave a device's threads running.
  target_link_options(wavegrid_driver PRIVATE "LINKER:--version-script=${exports},--gc-sections,-z,nodelete"
                      "$<$<CXX_COMPILER_ID:GNU>:LINKER:--no-undefined>")
  # The sanitizers must see the C++ runtime's calls.
  string(TOUPPER "CMAKE_CXX_FLAGS_${CMAKE_BUILD_TYPE}" flags)
  if(NOT "${CMAKE_CXX_FLAGS} ${${flags}}" MATCHES "-fsanitize" AND NOT WAVEGRID_FUZZ)
    include(CheckLinkerFlag)
    check_linker_flag(CXX -static-libstdc++ WAVEGRID_HAS_STATIC_RUNTIME)
    target_link_options(wavegrid_driver PRIVATE "$<$<BOOL:${WAVEGRID_HAS_STATIC_RUNTIME}>:-static-libstdc++>")
  endif()

  file(GENERATE OUTPUT "${PROJECT_BINARY_DIR}/lib/wavegrid/wavegrid_icd.json" CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "../$<TARGET_FILE_NAME:wavegrid_driver>", "api_version": "1.3.0"}
}
]])
endfunction()
