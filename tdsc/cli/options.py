"""The options that several commands share."""

from typing import Annotated

from typer import Option

Json = Annotated[bool, Option("--json", help="Print the result as JSON.")]
