carom_layer(kind_kart PUBLIC carom_kind carom_controls PRIVATE carom_formats)
file(GLOB driver CONFIGURE_DEPENDS driver/*.cpp)
target_sources(carom_kind_kart PRIVATE ${driver})
