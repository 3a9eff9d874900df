carom_layer(support PUBLIC fmt::fmt)
