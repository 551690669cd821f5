"""Shares the slow steps of a draft among several processes."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeVar

from joblib import Parallel, delayed

from tdsc.mentions.recognisers import Recogniser

Item = TypeVar("Item")
Result = TypeVar("Result")

ReportShareDone = Callable[[float], None]
"""Is called with the share of the texts that has been searched, from 0 to 1."""


class Workers(NamedTuple):
    """What finds the names in a sample: a recogniser, in so many processes.

    With several processes, the recogniser is sent with each task, so it should load its own model.
    """

    recogniser: Recogniser
    processes: int = 1
    report_progress: ReportShareDone = lambda share_done: None


def map_in_processes(
    function: Callable[[Item], Result], items: Iterable[Item], processes: int
) -> Iterator[Result]:
    """Yield a function's result for each item, in their order. One process is this one."""
    results: Iterator[Result] = Parallel(processes, return_as="generator", batch_size=1)(
        map(delayed(function), items)
    )
    return results
