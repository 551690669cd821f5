"""The store: three Parquet tables that depend only on the set of posts given so far.

- What it holds: `paths` names its files and `tables` their columns. `settings`, `manifest` and
  `audits` are each one of those files, and `history/` has the ledger and the log of runs.
- Reading: `reader` verifies each file that is read, and `days_in_duckdb` loads days for queries.
  `day_tasks` groups days into tasks.
- Writing: `writer` locks a store, `merging/` brings a run's posts and purges into it, and `commit`
  puts the changed files in place, all or none.
- Working out: `daily_sentiment` makes `target_sentiment` from posts and mentions, `rebuilt_records`
  makes records from posts, and `missing_posts` finds what a rescored store lacks.
- `migration/` alone reads the tables of older formats.
"""
