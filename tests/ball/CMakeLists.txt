carom_test(ball carom_ball)
