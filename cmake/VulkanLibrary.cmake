# What wavegrid::vulkan is made of: these folders of src/ and the kernels, less the files that match.
# Those are the ones that need a compiler, the engine, a device of wavegrid's own, or POSIX.
set(wavegrid_vulkan_folders support types geometry spirv compile runtime backend algorithm)
string(JOIN "|" left_out
  "support/(json|shared_library)"
  "geometry/profile[a-z_]*"
  "spirv/(lower_version|safeguards|validate)"
  "runtime/tunings"
  "compile/(cached|glsl|slang[a-z_]*)"
  "backend/(open|(cpu|cuda)/[a-z_]+)"
  "backend/vulkan/(batch|gpu|instance|memory|queue|texels|timer|vma|vulkan_backend)"
  "wavegrid_(compile|geometry)_embedded")
set(wavegrid_vulkan_left_out "/(${left_out})[.]cpp")

function(wavegrid_vulkan_library)
  add_library(wavegrid_vulkan SHARED "${PROJECT_SOURCE_DIR}/src/no_compiler/front_end.cpp"
              "${PROJECT_SOURCE_DIR}/src/no_compiler/tunings.cpp" ${ARGN})
  add_library(wavegrid::vulkan ALIAS wavegrid_vulkan)
  target_link_libraries(wavegrid_vulkan PRIVATE wavegrid_internal SPIRV-Headers::SPIRV-Headers)
  target_include_directories(wavegrid_vulkan PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
  target_compile_features(wavegrid_vulkan PUBLIC cxx_std_20)
  # A file that is wrongly left out must fail here, and not in the user's program. Clang's
  # sanitizers leave symbols undefined on purpose.
  target_link_options(wavegrid_vulkan PRIVATE "$<$<AND:$<PLATFORM_ID:Linux>,$<CXX_COMPILER_ID:GNU>>:LINKER:--no-undefined>")
  set_target_properties(wavegrid_vulkan PROPERTIES OUTPUT_NAME wavegrid-vulkan EXPORT_NAME vulkan
                        VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endfunction()

# Beside the full library, it shares that one's objects.
function(wavegrid_vulkan_from_objects)
  set(objects "$<TARGET_OBJECTS:wavegrid_kernels>")
  foreach(folder IN LISTS wavegrid_vulkan_folders)
    list(APPEND objects "$<FILTER:$<TARGET_OBJECTS:wavegrid_${folder}>,EXCLUDE,${wavegrid_vulkan_left_out}>")
  endforeach()
  wavegrid_vulkan_library(${objects})
endfunction()

# For another platform it is built alone. SPIR-V is the same everywhere, so it takes the native build's.
function(wavegrid_vulkan_from_sources)
  set(kernels "${WAVEGRID_NATIVE_BUILD}/src/wavegrid_kernels_embedded.cpp")
  if(NOT EXISTS "${kernels}")
    message(FATAL_ERROR "${WAVEGRID_NATIVE_BUILD} has no compiled kernels; build its target wavegrid_kernels first")
  endif()
  list(TRANSFORM wavegrid_vulkan_folders APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  list(FILTER sources EXCLUDE REGEX "${wavegrid_vulkan_left_out}")
  wavegrid_vulkan_library(${sources} "${kernels}")
  wavegrid_spirv_grammar(wavegrid_vulkan)
  target_link_libraries(wavegrid_vulkan PRIVATE Vulkan::Headers)
  target_include_directories(wavegrid_vulkan SYSTEM PRIVATE "${WAVEGRID_XXHASH_INCLUDE_DIR}")
  target_compile_definitions(wavegrid_vulkan PRIVATE VK_NO_PROTOTYPES WAVEGRID_BUILDING)
endfunction()
