carom_layer(fit PUBLIC carom_runner carom_tables PRIVATE Eigen3::Eigen)
# Eigen takes seconds to compile, so it stays out of the unit that changes. Unoptimised, it is too slow to test.
set_source_files_properties(matrix.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)
