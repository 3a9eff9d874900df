carom_layer(kind_gun PUBLIC carom_shot PRIVATE fmt::fmt)
