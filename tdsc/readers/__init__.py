"""Reads posts from the paths that a user names, and counts each one that is dropped."""
