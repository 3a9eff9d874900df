# The command line is tested as users meet it, from Python.
carom_pytest(cli)
