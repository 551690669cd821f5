"""Decides when two records are one post, which of them wins, and which posts are purged."""
