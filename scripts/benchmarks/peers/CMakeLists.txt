# One program for each file. The first word of its name says which engine it needs.
pkg_check_modules(ode REQUIRED IMPORTED_TARGET ode)
pkg_check_modules(bullet REQUIRED IMPORTED_TARGET bullet)
add_custom_target(peers)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  string(REGEX MATCH "^[a-z0-9]+" engine ${name})
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_compile_options(${name} PRIVATE -march=native -ffp-contract=fast -ftree-vectorize)
  target_link_libraries(${name} PRIVATE PkgConfig::${engine})
  add_dependencies(peers ${name})
endforeach()

# Not a peer: it counts what the kart's collision stages pass on.
add_executable(kart_stages EXCLUDE_FROM_ALL ../kart_stages.cpp)
target_link_libraries(kart_stages PRIVATE carom_kind_kart)
add_dependencies(peers kart_stages)
