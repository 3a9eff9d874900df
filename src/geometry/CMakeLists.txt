carom_layer(geometry PUBLIC carom_math)
