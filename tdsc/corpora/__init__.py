"""Readers of labelled corpora, each in its original format."""
