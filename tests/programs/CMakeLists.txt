# `make programs` gets ggml before it builds this. The target is there without it, for clang-tidy's sake.
set(prefix "${WAVEGRID_DEPENDENCY_DIR}/programs")
add_executable(wavegrid-ggml-graphs EXCLUDE_FROM_ALL ggml_cases.cpp ggml_graphs.cpp)
target_include_directories(wavegrid-ggml-graphs SYSTEM PRIVATE "${prefix}/include")
target_link_directories(wavegrid-ggml-graphs BEFORE PRIVATE "${prefix}/lib")
target_link_libraries(wavegrid-ggml-graphs PRIVATE ggml-base ggml-cpu ggml-vulkan)
