"""The command line: argument parsing and printing, nothing else."""

import sys

from tdsc.cli.running import run


def main() -> None:
    sys.exit(run(sys.argv[1:]).status)
