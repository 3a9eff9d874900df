carom_test(model carom_model)
