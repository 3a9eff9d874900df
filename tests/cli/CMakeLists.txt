# The command line is tested as users meet it, from Python: one CTest entry for each file.
find_program(CAROM_PYTHON python3 HINTS /usr/bin REQUIRED)
file(GLOB suites CONFIGURE_DEPENDS test_*.py)
foreach(suite IN LISTS suites)
  get_filename_component(name ${suite} NAME_WE)
  string(REPLACE test_ cli_ name ${name})
  add_test(NAME ${name} COMMAND ${CAROM_PYTHON} -m pytest -q -p no:cacheprovider ${suite})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT CAROM=${PROJECT_BINARY_DIR}/carom)
endforeach()
