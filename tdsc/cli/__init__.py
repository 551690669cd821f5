"""The command line, which parses arguments, calls the other packages and prints their results."""

import gc
import sys

OBJECTS_BETWEEN_COLLECTIONS = 50_000
"""With Python's usual 700, an eighth of the time of imports goes to looking for garbage."""


def main() -> None:
    """Run the command that the process was started with, and exit with its status."""
    arguments = sys.argv[1:]
    _prepare_process(arguments[0] if arguments else "")

    from tdsc.cli.running import run

    status = run(arguments).status
    gc.freeze()  # or Python would search all its objects for garbage, several times, as it ends
    sys.exit(status)


def _prepare_process(command: str) -> None:
    """Spare the process the work that this command has no use for."""
    if command != "train":  # whose garbage may hold large tensors
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    if command in ("table", "compare"):
        sys.meta_path.insert(0, _WithoutPandas())


class _WithoutPandas:
    """Makes the import of pandas fail, as if it were not installed.

    PyArrow would take a fifth of a second to import it, only to see that a list is none of its
    types. Commands that read input do need it, for Parquet's times in nanoseconds.
    """

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("This command runs without pandas.", name=name)
