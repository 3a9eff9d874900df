carom_test(reference carom_scenario)
target_compile_definitions(test_reference PRIVATE REFERENCE_TABLES="${CMAKE_CURRENT_SOURCE_DIR}")
set_source_files_properties(plain_ball.cpp PROPERTIES COMPILE_OPTIONS -O2)  # it takes millions of steps
