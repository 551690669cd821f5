"""One file for each command, named for it.

A command's docstring and the help of its options are what `--help` and the reference of commands
show. Each command imports what it needs when it runs, so that `--help` answers at once.
"""
