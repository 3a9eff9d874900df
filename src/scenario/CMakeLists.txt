carom_layer(scenario PUBLIC carom_kinds carom_tables PRIVATE carom_levels)
