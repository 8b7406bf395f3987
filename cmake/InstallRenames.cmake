# Runs at a wheel's install time, after InstallLibraries.cmake. A process loads one library of each
# name, so the bundled ones take names that no other package or driver has.
cmake_policy(VERSION 3.25...4.4)

set(replacements "")
foreach(library IN LISTS bundled_dependencies)
  cmake_path(GET library FILENAME name)
  cmake_path(GET library PARENT_PATH folder)
  string(REGEX REPLACE "^lib" "libwavegrid-" new_name "${name}")
  file(RENAME "${library}" "${folder}/${new_name}")
  execute_process(COMMAND "${patchelf}" --set-soname "${new_name}" "${folder}/${new_name}"
                  COMMAND_ERROR_IS_FATAL ANY)
  list(APPEND replacements --replace-needed "${name}" "${new_name}")
endforeach()

if(replacements)
  file(GLOB_RECURSE installed "${CMAKE_INSTALL_PREFIX}/*")
  foreach(path IN LISTS installed)
    file(READ "${path}" magic LIMIT 4 HEX)
    if(magic STREQUAL "7f454c46")  # ELF
      execute_process(COMMAND "${patchelf}" ${replacements} "${path}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endif()
