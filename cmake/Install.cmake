include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(private_dir "${CMAKE_INSTALL_LIBDIR}/wavegrid")
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/wavegrid")

# What C++ projects build against. A wheel leaves it out.
if(NOT WAVEGRID_WHEEL)
  install(TARGETS wavegrid_vulkan EXPORT wavegrid INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(DIRECTORY include/wavegrid TYPE INCLUDE)
  install(EXPORT wavegrid NAMESPACE wavegrid:: FILE wavegridConfig.cmake DESTINATION "${package_dir}")
  write_basic_package_version_file(wavegridConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
  install(FILES "${PROJECT_BINARY_DIR}/wavegridConfigVersion.cmake" DESTINATION "${package_dir}")
  install(FILES README.md LICENSE TYPE DOC)
  install(DIRECTORY docs TYPE DOC)
endif()
if(WAVEGRID_NATIVE_BUILD)
  return()
endif()

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(wavegrid PROPERTIES INSTALL_RPATH "$ORIGIN/wavegrid")
set_target_properties(wavegrid_command PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/wavegrid")

if(WAVEGRID_WHEEL)  # it holds no links, so the library has one name
  set_target_properties(wavegrid PROPERTIES VERSION "${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}")
  install(TARGETS wavegrid LIBRARY NAMELINK_SKIP)
else()
  install(TARGETS wavegrid EXPORT wavegrid INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
endif()
install(TARGETS wavegrid_command)
# The manifest stays out of the loader's own folders, or every program would see a GPU that is none.
install(TARGETS wavegrid_driver LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(FILES "${PROJECT_BINARY_DIR}/lib/wavegrid/wavegrid_icd.json" DESTINATION "${private_dir}")
# The library has the Slang modules compiled in. This copy is for editors and for slangc.
install(FILES shaders/wavegrid.slang shaders/metal.slang DESTINATION "${CMAKE_INSTALL_DATADIR}/wavegrid/shaders")
install(DIRECTORY shaders/wavegrid shaders/metal DESTINATION "${CMAKE_INSTALL_DATADIR}/wavegrid/shaders")

if(WAVEGRID_WHEEL)
  set(wavegrid_licence_dir "${SKBUILD_METADATA_DIR}/licenses")
else()
  set(wavegrid_licence_dir "${CMAKE_INSTALL_DOCDIR}/licenses")
endif()
if(WAVEGRID_FETCH_DEPENDENCIES)
  set(licences cli11 fmt glslang libhwy libpng libvulkan-headers libvulkan-loader libzlib nlohmann_json
               spirv-headers spirv-tools vulkan-memory-allocator xxhash)
  list(TRANSFORM licences PREPEND "${wavegrid_prefix}/share/licenses/")
  if(WAVEGRID_BUNDLE_LAVAPIPE)  # it brings much of the environment
    set(licences "${wavegrid_prefix}/share/licenses/")
  endif()
  install(DIRECTORY ${licences} "${WAVEGRID_DEPENDENCY_DIR}/slang/share/licenses/"
          DESTINATION "${wavegrid_licence_dir}")
endif()
install(CODE "
  set(opened [[${wavegrid_opened_libraries}]])
  set(linked [[$<TARGET_FILE:wavegrid>;$<TARGET_FILE:wavegrid_command>]])
  set(fetched_dir [[${wavegrid_prefix}]])
  set(private_dir [[${private_dir}]])
  set(CMAKE_STRIP [[${CMAKE_STRIP}]])
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])")
install(SCRIPT cmake/InstallLibraries.cmake)

if(WAVEGRID_WHEEL)
  find_program(patchelf patchelf REQUIRED NO_CACHE)
  install(CODE "set(patchelf [[${patchelf}]])")
  install(SCRIPT cmake/InstallRenames.cmake)
elseif(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_SYSTEM_NAME "${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  include(CPack)
endif()
