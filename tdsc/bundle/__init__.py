"""Bundles: a trained ensemble as one folder that can be moved, with no pickle in it."""
