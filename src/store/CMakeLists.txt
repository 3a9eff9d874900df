carom_layer(store PUBLIC carom_results PRIVATE SQLite3::SQLite3)
