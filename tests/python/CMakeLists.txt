# The module is held against the program. A sanitized build has no module.
if(NOT CAROM_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  carom_pytest(python PYTHONPATH=${PROJECT_BINARY_DIR}/python)
endif()
