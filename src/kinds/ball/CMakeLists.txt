carom_layer(kind_ball PUBLIC carom_shot)
