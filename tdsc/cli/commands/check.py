"""The command `tdsc check`."""

from typing import Annotated

from typer import Option

from tdsc.cli.options import JsonOption, StoreArgument
from tdsc.cli.terminal import print_json, say
from tdsc.errors import InputError
from tdsc.storage import storage_path


def check(
    store: StoreArgument,
    mend: Annotated[
        bool,
        Option(
            "--mend",
            help="First rebuild the damaged files that can be rebuilt. "
            "A damaged audit loses its labels.",
        ),
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check a store for damage, and say how to mend it.

    It verifies every file and recomputes each day's figures. It exits with status 2 if it finds a
    fault.

    Example: tdsc check my-store
    """
    from tdsc.maintenance.check import check_store
    from tdsc.maintenance.mend import mend_store

    folder = storage_path(store)
    mended = mend_store(folder) if mend else []
    files, days, faults = check_store(folder)
    if as_json:
        fault_objects = [fault._asdict() for fault in faults]
        print_json({"files": files, "days": days, "mended": mended, "faults": fault_objects})
    else:
        for name in mended:
            say(f"Mended {name}")
        for name, cause, remedy in faults:
            say(f"{name}: {cause}. {remedy}.")
        say(f"Files checked  {files:,}")
        say(f"Days checked   {days:,}")
        say(f"Faults         {len(faults):,}")
    if faults:
        name, cause, remedy = faults[0]
        others = f" Other faults: {len(faults) - 1:,}." if len(faults) > 1 else ""
        raise InputError(f"{folder / name}: {cause}. {remedy}.{others}")
