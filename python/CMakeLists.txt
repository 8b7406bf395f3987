# The extension module. A wheel is built for the Python that pip runs in, and a developer's build for
# the pinned one, unless Python_EXECUTABLE names another.
if(WAVEGRID_FETCH_DEPENDENCIES AND NOT Python_EXECUTABLE)
  wavegrid_get_dependencies(--python)
  set(Python_EXECUTABLE "${WAVEGRID_DEPENDENCY_DIR}/python/bin/python")
endif()
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
             OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)
set(WAVEGRID_MODULE_PYTHON "${Python_EXECUTABLE}" PARENT_SCOPE)

# The build folder has a package that can be imported: the module, and links to the sources.
set(package "${CMAKE_CURRENT_BINARY_DIR}/wavegrid")
file(GLOB entries CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/wavegrid" wavegrid/*)
list(FILTER entries EXCLUDE REGEX "^(__pycache__|_core\\.)")
file(MAKE_DIRECTORY "${package}")
foreach(entry IN LISTS entries)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/wavegrid/${entry}" "${package}/${entry}" SYMBOLIC)
endforeach()
set(launcher _wavegrid_command.py)
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${launcher}" "${CMAKE_CURRENT_BINARY_DIR}/${launcher}" SYMBOLIC)
file(MAKE_DIRECTORY "${package}/_native/bin")
file(CREATE_LINK "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/wavegrid" "${package}/_native/bin/wavegrid" SYMBOLIC)

file(GLOB sources CONFIGURE_DEPENDS binding/*.cpp)
nanobind_add_module(wavegrid_python STABLE_ABI NB_SUPPRESS_WARNINGS NB_DOMAIN wavegrid ${sources})
get_target_property(nanobind_library wavegrid_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w)
target_link_libraries(wavegrid_python PRIVATE wavegrid::wavegrid)
set_target_properties(wavegrid_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
nanobind_add_stub(wavegrid_python_stub MODULE _core OUTPUT "${package}/_core.pyi"
                  PYTHON_PATH "${package}" DEPENDS wavegrid_python)

if(WAVEGRID_WHEEL)
  cmake_path(RELATIVE_PATH CMAKE_INSTALL_LIBDIR BASE_DIRECTORY wavegrid OUTPUT_VARIABLE package_to_lib)
  set_target_properties(wavegrid_python PROPERTIES INSTALL_RPATH "$ORIGIN/${package_to_lib}")
  install(TARGETS wavegrid_python LIBRARY DESTINATION wavegrid)
  install(FILES "${package}/_core.pyi" DESTINATION wavegrid)
  install(FILES ${launcher} DESTINATION .)
  file(GLOB licence "${NB_DIR}/../nanobind-*.dist-info/licenses/LICENSE")
  install(FILES ${licence} DESTINATION "${wavegrid_licence_dir}/nanobind")
  # nanobind's hash map has its licence only at the top of its header.
  file(READ "${NB_DIR}/ext/robin_map/include/tsl/robin_map.h" header LIMIT 4096)
  string(FIND "${header}" "#ifndef" end)
  string(SUBSTRING "${header}" 0 ${end} licence)
  file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/robin_map/LICENSE" "${licence}")
  install(DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/robin_map" DESTINATION "${wavegrid_licence_dir}")
endif()
