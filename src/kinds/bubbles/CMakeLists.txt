carom_layer(kind_bubbles PUBLIC carom_model PRIVATE fmt::fmt)
