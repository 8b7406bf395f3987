# wavegrid_embed(TARGET HEADER FUNCTION FOLDER NAME...) compiles files of FOLDER into TARGET, as the
# result of FUNCTION, which HEADER declares. At build time this same file runs as the script.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(wavegrid_embed target header function folder)
    set(output "${CMAKE_CURRENT_BINARY_DIR}/${target}_embedded.cpp")
    list(TRANSFORM ARGN PREPEND "${folder}/" OUTPUT_VARIABLE files)
    add_custom_command(
      OUTPUT "${output}"
      COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${output}" "-DHEADER=${header}" "-DFUNCTION=${function}"
              "-DFOLDER=${folder}" "-DNAMES=${ARGN}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      VERBATIM)
    target_sources(${target} PRIVATE "${output}")
  endfunction()
  return()
endif()

set(rows "")
foreach(name IN LISTS NAMES)
  file(READ "${FOLDER}/${name}" hex HEX)
  file(SIZE "${FOLDER}/${name}" size)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND rows "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${HEADER}\"

std::span<const wavegrid::EmbeddedFile> ${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {
${rows}  };
  return files;
}
")
