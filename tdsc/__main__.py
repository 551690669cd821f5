"""`python -m tdsc` is the `tdsc` command."""

from tdsc.cli import main

main()
