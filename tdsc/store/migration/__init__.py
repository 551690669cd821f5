"""Migrates stores of older formats. No other code reads an older format's tables.

A command that writes upgrades the store for good (`upgrade.py`). A command that only reads gets a
view that migrates each file as it is copied, and leaves the store as it is (`view.py`).
"""
