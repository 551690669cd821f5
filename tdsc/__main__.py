"""The entry point of `python -m tdsc`, which is the same as the `tdsc` command."""

from tdsc.cli import main

main()
