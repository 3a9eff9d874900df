carom_layer(model PUBLIC carom_geometry carom_support PRIVATE carom_levels)
