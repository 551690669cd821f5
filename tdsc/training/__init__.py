"""Trains models from labelled files, in plain functions that need no Ray."""
