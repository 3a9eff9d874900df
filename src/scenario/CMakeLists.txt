carom_layer(scenario PUBLIC carom_kinds carom_camera carom_formats fmt::fmt)
