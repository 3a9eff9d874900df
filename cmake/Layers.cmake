# carom_layer(NAME [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the library carom_NAME from the current folder's own sources.
function(carom_layer name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_library(carom_${name} STATIC ${sources})
  target_include_directories(carom_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(carom_${name} ${ARGN})
endfunction()

# Adds every folder below the current one that has a CMakeLists.txt.
function(carom_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    get_filename_component(folder ${list} DIRECTORY)
    add_subdirectory(${folder})
  endforeach()
endfunction()

# carom_test(NAME libraries...)
# Makes the test program test_NAME from the current folder's own sources.
function(carom_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_options(test_${name} PRIVATE -O0)  # assertions compile several times faster
  target_link_libraries(test_${name} PRIVATE Catch2::Catch2WithMain ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600)
endfunction()
