carom_test(kart carom_kind_kart)

# These hold no assertions, and run a million times.
set_source_files_properties(box_pairs.cpp trial.cpp PROPERTIES COMPILE_OPTIONS -O1)
