carom_layer(ball PUBLIC carom_model)
carom_add_subfolders()

# The kernels, once for a single ball and once for each instruction set. One set is chosen at run time.
function(carom_kernel unit definition)
  foreach(job fly roll press)
    set(kernel carom_kernel_${job}${unit})
    add_library(${kernel} OBJECT lanes/${job}.cpp)
    target_link_libraries(${kernel} PRIVATE carom_geometry PkgConfig::hwy)
    target_compile_definitions(${kernel} PRIVATE CAROM_UNIT=${unit} ${definition})
    target_compile_options(${kernel} PRIVATE ${ARGN})
    if(CAROM_SANITIZE MATCHES "address" AND NOT unit STREQUAL Single)
      # With these checks a flattened kernel takes minutes to compile. Its addresses are still checked, and the
      # same code has all the checks for a single ball.
      target_compile_options(${kernel} PRIVATE -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
    endif()
    target_sources(carom_ball PRIVATE $<TARGET_OBJECTS:${kernel}>)
  endforeach()
endfunction()

carom_kernel(Single CAROM_SINGLE)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  carom_kernel(Sse4 CAROM_KERNEL_TARGET=HWY_SSE4 -march=westmere -maes)
  # Tuned for older CPUs, g++ loads and stores a wide vector in halves.
  carom_kernel(Avx2 CAROM_KERNEL_TARGET=HWY_AVX2 -march=haswell -maes -mtune=znver3)
  carom_kernel(Avx512 CAROM_KERNEL_TARGET=HWY_AVX3 -march=skylake-avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  # Highway marks its NEON functions as needing the crypto extension. The kernel uses none of it.
  carom_kernel(Baseline "" -march=armv8-a+crypto)
endif()
