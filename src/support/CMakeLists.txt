carom_layer(support PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash)
