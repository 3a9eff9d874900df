carom_layer(ball PUBLIC carom_model)
target_sources(carom_ball PRIVATE air/air.cpp air/atmosphere.cpp air/curve.cpp air/presets.cpp)

# The flight kernel, once for each instruction set. One is chosen at run time.
function(carom_kernel name target)
  add_library(carom_kernel_${name} OBJECT lanes/kernel.cpp)
  target_link_libraries(carom_kernel_${name} PRIVATE carom_geometry PkgConfig::hwy)
  target_compile_definitions(carom_kernel_${name} PRIVATE CAROM_KERNEL=flyLanes${name})
  if(target)
    target_compile_definitions(carom_kernel_${name} PRIVATE CAROM_KERNEL_TARGET=${target})
  endif()
  target_compile_options(carom_kernel_${name} PRIVATE ${ARGN})
  if(CAROM_SANITIZE)
    # With these checks the flattened kernel takes minutes to compile. Its addresses are still checked, and the
    # same templates have all the checks in the scalar code.
    target_compile_options(carom_kernel_${name} PRIVATE -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
  endif()
  target_sources(carom_ball PRIVATE $<TARGET_OBJECTS:carom_kernel_${name}>)
endfunction()

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  carom_kernel(Sse4 HWY_SSE4 -march=westmere -maes)
  carom_kernel(Avx2 HWY_AVX2 -march=haswell -maes)
  carom_kernel(Avx512 HWY_AVX3 -march=skylake-avx512)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  # Highway marks its NEON functions as needing the crypto extension. The kernel uses none of it.
  carom_kernel(Baseline "" -march=armv8-a+crypto)
else()
  carom_kernel(Baseline "")
endif()
