carom_layer(store PUBLIC carom_batch PRIVATE SQLite3::SQLite3)
