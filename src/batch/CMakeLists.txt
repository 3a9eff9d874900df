carom_layer(batch PUBLIC carom_scenario PRIVATE TBB::tbb PkgConfig::xxhash)
