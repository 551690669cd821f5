"""Scoring texts and files of posts, as plain functions that need no Ray."""
