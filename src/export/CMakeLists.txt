carom_layer(export PUBLIC carom_runner)
