# Each folder is one kind, and the layer kind_FOLDER.
carom_add_subfolders()

add_library(carom_kinds STATIC kinds.cpp)
target_link_libraries(carom_kinds PUBLIC carom_model)
file(GLOB lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(kind ${list} DIRECTORY)
  target_link_libraries(carom_kinds PRIVATE carom_kind_${kind})
endforeach()
