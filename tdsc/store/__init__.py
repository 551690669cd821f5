"""Parquet out: three tables that depend only on the set of posts given so far."""
