carom_layer(tables PUBLIC carom_text)
