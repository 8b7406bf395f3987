# Runs at install time. Copies the libraries that wavegrid opens, and the fetched libraries that
# they or wavegrid link to, into its private folder. The C and C++ runtimes stay the system's.
cmake_policy(VERSION 3.25...4.4)

set(needed "")
if(fetched_dir)
  file(GET_RUNTIME_DEPENDENCIES
    LIBRARIES ${opened} ${linked}
    RESOLVED_DEPENDENCIES_VAR needed
    DIRECTORIES "${fetched_dir}/lib"
    PRE_EXCLUDE_REGEXES "^(ld-|lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|wavegrid|[a-z]+san)\\.so)")
endif()

set(bundled_dependencies "")  # the copies of those that are linked to
foreach(library IN LISTS opened needed)
  cmake_path(IS_PREFIX fetched_dir "${library}" NORMALIZE is_fetched)
  if(is_fetched OR library IN_LIST opened)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" real)
    cmake_path(ABSOLUTE_PATH private_dir BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE folder)
    file(INSTALL "${real}" DESTINATION "${folder}" TYPE FILE RENAME "${name}")
    set(copy "$ENV{DESTDIR}${folder}/${name}")
    if(CMAKE_INSTALL_DO_STRIP AND CMAKE_STRIP)
      execute_process(COMMAND "${CMAKE_STRIP}" --strip-unneeded "${copy}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
    if(NOT library IN_LIST opened)
      list(APPEND bundled_dependencies "${copy}")
    endif()
  endif()
endforeach()
