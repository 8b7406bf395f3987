# Finds the Slang compiler, from the slangpy wheel or the Vulkan SDK.
#   Slang_INCLUDE_DIR  has slang.h
#   Slang_LIBRARIES    what must ship: the compiler first, then the SPIR-V tools that it loads
find_path(Slang_INCLUDE_DIR slang.h PATH_SUFFIXES slang shader-slang HINTS "$ENV{VULKAN_SDK}/include")

if(Slang_INCLUDE_DIR)
  set(folders "${Slang_INCLUDE_DIR}/../lib" "${Slang_INCLUDE_DIR}/../../lib")
  foreach(name compiler glslang)
    list(TRANSFORM folders APPEND "/libslang-${name}*" OUTPUT_VARIABLE patterns)
    file(GLOB found ${patterns})
    list(FILTER found EXCLUDE REGEX "\\.(dwarf|a)$")
    if(found)
      list(GET found 0 found)
      file(REAL_PATH "${found}" Slang_${name}_LIBRARY)
    endif()
  endforeach()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Slang
  REQUIRED_VARS Slang_compiler_LIBRARY Slang_glslang_LIBRARY Slang_INCLUDE_DIR)
set(Slang_LIBRARIES "${Slang_compiler_LIBRARY}" "${Slang_glslang_LIBRARY}")
