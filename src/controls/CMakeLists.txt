carom_layer(controls PUBLIC carom_parameters)
