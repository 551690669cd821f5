"""Measures how well a model or a recogniser does on labelled data."""
