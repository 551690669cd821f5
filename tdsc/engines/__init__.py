"""The engines that run the one pipeline: `local`, `on_cores` and `on_ray`. `choice` picks one.

`scoring.engine_interface` has their interface. Only `on_ray` imports Ray.
"""
