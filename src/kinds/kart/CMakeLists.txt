carom_layer(kind_kart PUBLIC carom_model PRIVATE carom_levels)
file(GLOB driver CONFIGURE_DEPENDS driver/*.cpp)
target_sources(carom_kind_kart PRIVATE ${driver})
