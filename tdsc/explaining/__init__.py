"""Explains why a model gave a mention its label."""
