carom_layer(records PUBLIC carom_geometry)
