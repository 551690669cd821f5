"""What the slow steps of a draft are given to work with: a recogniser, and perhaps processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from tdsc.mentions.recognisers import Recogniser


class Workers(NamedTuple):
    """A recogniser, and the processes that use it. By default that is this process alone.

    - `map` calls a function on each item in one of the `processes`, and keeps their order. The
      recogniser is sent with each call, so for other processes it should load its own model.
    - `report_progress` is called with the share of the texts that has been searched, from 0 to 1.
    """

    recogniser: Recogniser
    processes: int = 1
    map: Callable[[Callable[[Any], Any], Iterable[Any]], Iterator[Any]] = map
    report_progress: Callable[[float], None] = lambda share_done: None
