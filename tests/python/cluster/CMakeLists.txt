# A process of its own, since it asserts that the client opens no device.
wavegrid_test(python-dask
  COMMAND "${WAVEGRID_MODULE_PYTHON}" -m pytest -q -p no:cacheprovider "${CMAKE_CURRENT_SOURCE_DIR}"
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${PROJECT_SOURCE_DIR}/examples/dask" WAVEGRID_DEVICE=cpu)
