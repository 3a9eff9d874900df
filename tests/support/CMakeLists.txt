carom_test(support carom_support)
