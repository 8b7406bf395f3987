function(wavegrid_python_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "FILES;ENVIRONMENT")
  wavegrid_test(python-${name}
    COMMAND "${WAVEGRID_MODULE_PYTHON}" -m pytest -q -rs -p no:cacheprovider ${test_FILES}
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" ${test_ENVIRONMENT})
endfunction()

file(GLOB all CONFIGURE_DEPENDS test_*.py)
file(GLOB on_devices CONFIGURE_DEPENDS test_algorithms.py test_arrays.py test_custom*.py test_kernels.py)
wavegrid_python_test(cpu FILES ${all} ENVIRONMENT WAVEGRID_DEVICE=cpu)
wavegrid_python_test(vulkan FILES ${on_devices} ENVIRONMENT WAVEGRID_DEVICE=vulkan)

set(stand_ins "${PROJECT_BINARY_DIR}/tests/cuda/lib")
wavegrid_python_test(cuda-emulated FILES tests/python/test_dlpack.py
  ENVIRONMENT "LD_LIBRARY_PATH=${stand_ins}" "WAVEGRID_NVRTC=${stand_ins}" WAVEGRID_TEST_EMULATE=1)
set_tests_properties(python-cuda-emulated PROPERTIES FAIL_REGULAR_EXPRESSION "it needs CUDA")
