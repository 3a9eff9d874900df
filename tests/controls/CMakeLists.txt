carom_test(controls carom_controls)
