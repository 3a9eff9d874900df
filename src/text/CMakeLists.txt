carom_layer(text PUBLIC carom_support PRIVATE Iconv::Iconv nlohmann_json::nlohmann_json ZLIB::ZLIB)
