"""Finds the spans of a text that name targets.

finder.py is the way in. It joins what a watchlist matches with what an entity recogniser finds.
"""
