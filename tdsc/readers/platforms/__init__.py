"""All that tdsc knows of each platform, in one file a platform.

`base.py` describes what a platform may define, and `registry.py` finds the platforms and asks them.
"""

from tdsc.readers.platforms.registry import (
    ACCOUNT_IN_ID,  # noqa: F401 MOVED
    PLATFORMS,  # noqa: F401 MOVED
    REPOST_MARK,  # noqa: F401 MOVED
    platform_named,  # noqa: F401 MOVED
    spellings_of,  # noqa: F401 MOVED
)
from tdsc.readers.post_links import link_to  # noqa: F401 MOVED
from tdsc.readers.trusted_ids import is_trusted, is_trusted_somewhere  # noqa: F401 MOVED
