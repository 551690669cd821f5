"""The two engines that run the one pipeline: `local` and `on_ray`. `choice` picks between them.

`scoring.engine_interface` has their interface. Only `on_ray` imports Ray.
"""

from tdsc.engines.choice import (
    engine_for_scoring,  # noqa: F401 MOVED
    engine_for_store,  # noqa: F401 MOVED
    needs_ray,  # noqa: F401 MOVED
    sharing_paths,  # noqa: F401 MOVED
)
