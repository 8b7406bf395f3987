add_executable(wavegrid-watched-app EXCLUDE_FROM_ALL app.cpp)
target_link_libraries(wavegrid-watched-app PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
target_compile_features(wavegrid-watched-app PRIVATE cxx_std_20)
add_dependencies(test_programs wavegrid-watched-app)
if(WAVEGRID_GLSLANG)
  wavegrid_test(check-programs COMMAND "${WAVEGRID_PYTHON}" -m unittest discover -s tests/watch
                ENVIRONMENT "PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/command" "WAVEGRID_GLSLANG=${WAVEGRID_GLSLANG}"
                            "WAVEGRID_WATCHED_APP=$<TARGET_FILE:wavegrid-watched-app>")
endif()
