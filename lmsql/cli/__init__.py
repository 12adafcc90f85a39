"""The command line, which is made from the declarations in `commands`."""
