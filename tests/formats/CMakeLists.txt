carom_test(formats carom_formats)
