"""Drafts a watchlist from posts, or checks one against them.

The steps are to sample the posts, count their names, group the names of each target, make a first
draft, advise on it, count what its aliases match, and write it as YAML.
"""
