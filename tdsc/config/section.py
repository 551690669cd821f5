"""The base class of every config, and of every section inside one."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

Language = Annotated[str, StringConstraints(pattern="^[A-Za-z]{2}$", to_lower=True)]
"""A two-letter language code, such as "en"."""


class Section(BaseModel):
    """A group of config keys. It refuses an unknown key, and cannot change once it is read.

    The docstring under a field is that key's description in the reference pages. Write it as one
    sentence for users.
    """

    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        defer_build=True,  # most commands use few of the sections
    )
