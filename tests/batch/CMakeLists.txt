carom_test(batch carom_batch)
