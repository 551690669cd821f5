"""An edited post has a new id for each version. It counts under its first id and time."""

import re
from datetime import datetime, timedelta
from typing import Any

from tdsc.formats.rows import first_value
from tdsc.posts.platforms.twitter import time_in_id

_HISTORY = (
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "edit_history.edit_tweet_ids",
    "edit_info.edit.edit_control_initial.edit_tweet_ids",
    "edit_info.initial.edit_tweet_ids",
    "edit_state.edit_tweet_ids",
)
_LONGEST_EDIT = timedelta(days=1)


def versions(fields: dict[str, Any], own_id: str) -> list[str]:
    """The ids from the first version to this one. A retweet may list its original's."""
    if not (history := first_value(fields, _HISTORY)):
        return [own_id]
    # A CSV export has the list as text.
    ids = list(map(str, history)) if isinstance(history, list) else re.findall(r"\d+", str(history))
    return ids[: ids.index(own_id) + 1] if own_id in ids else [own_id]


def first_time(first_id: str, edited_at: datetime) -> datetime:
    first = time_in_id(first_id)
    return first if first and first <= edited_at <= first + _LONGEST_EDIT else edited_at
