carom_layer(store PUBLIC carom_batch PRIVATE SQLite::SQLite3)
