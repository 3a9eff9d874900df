carom_layer(kind_basketball PUBLIC carom_shot)
