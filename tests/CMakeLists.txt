find_package(Catch2 REQUIRED)
carom_add_subfolders()
