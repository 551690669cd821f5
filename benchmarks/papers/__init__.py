"""Rebuilds the two papers' tables, and writes them into docs/ beside the papers' own figures."""
