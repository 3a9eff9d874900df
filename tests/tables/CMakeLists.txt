carom_test(tables carom_tables)
