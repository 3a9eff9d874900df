carom_layer(kind_gun PUBLIC carom_controls carom_shot PRIVATE fmt::fmt)
