option(WAVEGRID_BENCH_CUB "Compare with CUB, where the CUDA toolkit is installed" ON)

add_executable(wavegrid-bench EXCLUDE_FROM_ALL main.cpp algorithms.cpp check.cpp cuda.cpp cuda_launch.cpp
               dispatch.cpp engine.cpp oclgrind.cpp particles.cpp profile.cpp promise.cpp regroup.cpp sweep.cpp
               tune.cpp workloads.cpp)
target_link_libraries(wavegrid-bench PRIVATE ${wavegrid_parts} wavegrid_suite particles_renderer particles_gpu)

add_executable(wavegrid-occupancy EXCLUDE_FROM_ALL occupancy.cpp)
target_link_libraries(wavegrid-occupancy PRIVATE ${wavegrid_parts})

add_executable(wavegrid-call-cost EXCLUDE_FROM_ALL python/call_cost.cpp)
target_link_libraries(wavegrid-call-cost PRIVATE wavegrid::wavegrid)

if(WAVEGRID_BENCH_CUB)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(WAVEGRID_BENCH_CUB AND CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_ARCHITECTURES 90 CACHE STRING "The GPUs that CUB is compiled and tuned for")
  enable_language(CUDA)
  file(GLOB cub_sources CONFIGURE_DEPENDS cub/*.cu)
  add_library(wavegrid_cub OBJECT EXCLUDE_FROM_ALL ${cub_sources})
  target_include_directories(wavegrid_cub PRIVATE ../include ../src)
  target_compile_features(wavegrid_cub PRIVATE cuda_std_20)
  target_link_libraries(wavegrid-bench PRIVATE wavegrid_cub)
else()
  target_sources(wavegrid-bench PRIVATE no_cub.cpp)
endif()
