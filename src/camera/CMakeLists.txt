carom_layer(camera PUBLIC carom_controls carom_records PRIVATE fmt::fmt)
