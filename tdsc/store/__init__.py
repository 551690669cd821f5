"""The store: three Parquet tables that depend only on the set of posts given so far."""
