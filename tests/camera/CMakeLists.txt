carom_test(camera carom_camera)
