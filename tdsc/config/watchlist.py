"""A watchlist: the targets that a team follows, with the other names of each."""

import re
from typing import Annotated, Any, Self

import yaml
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from tdsc.config.loading import parse_config
from tdsc.config.training import Section
from tdsc.config.watchlist_typing import refuse_aliases_run_together, refuse_hashtags_in_comments


def _as_name(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(
            f"{'an empty entry' if value is None else repr(value)} is not a name. "
            "Put a name in quotes if it starts with # or @, or looks like a number, yes or no"
        )
    if not re.search(r"[^\W_]", value):
        raise ValueError(f"{value!r} has no letter or digit, so it is not a name")
    return " ".join(value.split())


def _as_list(value: Any) -> Any:
    if isinstance(value, str) and "," in value:
        raise ValueError(f"{value!r} is not a list. Put it in brackets: [{value}]")
    return [value] if isinstance(value, str) else [] if value is None else value


def _ids_as_text(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_ids_as_text, value))
    return str(value) if type(value) is int else value


Name = Annotated[str, BeforeValidator(_as_name)]
Names = Annotated[list[Name], BeforeValidator(_as_list), AfterValidator(lambda x: sorted(set(x)))]


class Target(Section):
    """`accounts` are the authors who are the target, where the input has ids and not handles."""

    name: Name
    type: Annotated[Name, AfterValidator(str.lower)] = "other"
    aliases: Names = Field(default=[])
    exclude: Names = Field(default=[])
    accounts: Annotated[Names, BeforeValidator(_ids_as_text)] = Field(default=[])


class Watchlist(Section):
    """Sorted, so that a file that is only rearranged is the same watchlist."""

    targets: Annotated[list[Target], AfterValidator(lambda x: sorted(x, key=lambda t: t.name))]

    @model_validator(mode="after")
    def _each_target_once(self) -> Self:
        names = [target.name.casefold() for target in self.targets]
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise ValueError(f"{twice} is listed twice. Join the two entries")
        return self

    @classmethod
    def parse(cls, content: bytes, where: str) -> Self:
        refuse_hashtags_in_comments(content, where)
        watchlist = parse_config(cls, content, where)
        if content != watchlist.as_yaml().encode():  # a store's copy quotes no commas
            refuse_aliases_run_together(content, where)
        return watchlist

    def as_stored(self) -> dict[str, Any]:
        """What a store fingerprints. A field that is added later shows only where it is set."""
        first_fields: dict[str, Any] = {"name": None, "type": "other", "aliases": [], "exclude": []}
        values = self.model_dump(exclude_defaults=True)
        return values | {"targets": [first_fields | target for target in values["targets"]]}

    def as_yaml(self) -> str:
        return yaml.safe_dump(self.as_stored(), allow_unicode=True, sort_keys=False)
