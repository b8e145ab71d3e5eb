"""The command line. `main` picks the command, `options` declares its arguments, and its own module runs it."""
