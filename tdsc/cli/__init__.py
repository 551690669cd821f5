"""The command line, which parses arguments, calls the other packages and prints their results."""

import sys

from tdsc.cli.running import run


def main() -> None:
    """Run the command that the process was started with, and exit with its status."""
    sys.exit(run(sys.argv[1:]).status)
