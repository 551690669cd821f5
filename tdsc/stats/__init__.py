"""Intervals, tests and corrections on plain arrays. Nothing here reads a file."""
