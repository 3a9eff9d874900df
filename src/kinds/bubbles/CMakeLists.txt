carom_layer(kind_bubbles PUBLIC carom_kind carom_controls PRIVATE fmt::fmt)
