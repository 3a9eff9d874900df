carom_layer(api PUBLIC carom_export carom_fit carom_golden carom_shards carom_solve carom_store)
