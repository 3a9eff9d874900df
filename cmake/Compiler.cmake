set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Results must not depend on the compiler or CPU. Both compilers fuse a*b+c where the CPU can, and
# the vectoriser of g++ 12 does so even when told not to contract.
add_compile_options(-ffp-contract=off -fno-tree-vectorize -fno-math-errno)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
if(CAROM_WERROR)
  add_compile_options(-Werror)
endif()

find_program(CAROM_CCACHE ccache)
if(CAROM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, every checkout on a machine shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CAROM_CCACHE})
endif()
