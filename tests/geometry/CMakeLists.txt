carom_test(geometry carom_geometry)
