"""The two engines that run the one pipeline: `local` and `on_ray`. `choice` picks between them.

`scoring.engine_interface` has their interface. Only `on_ray` imports Ray.
"""
