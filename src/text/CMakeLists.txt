carom_layer(text PUBLIC carom_support PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
