carom_layer(formats PUBLIC carom_support carom_geometry PRIVATE nlohmann_json::nlohmann_json)
