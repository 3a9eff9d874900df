carom_layer(kind_minigolf PUBLIC carom_shot PRIVATE carom_levels)
