set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The Python module links the same libraries as the program. With hidden symbols that costs no speed.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
# A unit merges the unnamed namespaces of its files, so the private names of one folder must differ.
set(CMAKE_UNITY_BUILD ${CAROM_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()

# Results must not depend on the compiler or CPU. Both compilers fuse a*b+c where the CPU can, and
# the vectoriser of g++ 12 does so even when told not to contract.
add_compile_options(-ffp-contract=off -fno-tree-vectorize -fno-math-errno)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)
# Only for the compilers that CI runs: a newer one's new warning must not stop anybody's build.
if(CAROM_WERROR AND "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 14)\\.")
  add_compile_options(-Werror)
endif()

if(CAROM_SANITIZE)
  add_compile_options(-fsanitize=${CAROM_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${CAROM_SANITIZE})
endif()

find_program(CAROM_CCACHE ccache)
if(CAROM_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  # With a base folder, every checkout on a machine shares one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1 ${CAROM_CCACHE})
endif()
