carom_layer(golden PUBLIC carom_batch PRIVATE PkgConfig::xxhash)
