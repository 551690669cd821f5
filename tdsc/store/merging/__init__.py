"""The steps by which a run's posts and purges get into a store.

For each chunk of posts, on a worker:

1. `hashed_records` turns the posts into records, with the `author_keys` in place of names.
2. `already_scored` says which of them the model still has to read.
3. `counted_mentions` drops the mentions that the store's settings leave out.
4. `staging` writes the records and their mentions to a file in the run's folder.

Then once for the run, led by `update`, for each `day_group`:

5. `id_index` finds the stored days that share an id with the new records or the purges.
6. `purge_search` follows purged posts to their other versions and their retweets.
7. `decide_days` gives each record its verdict: it wins, loses, repeats another or is purged.
8. `write_days` writes new files for the days that change, which the run then commits.

A large group is split into `parts`, whose tasks read the files in `shares`. To be searched and
decided, records are split by text in `usable_records`, and `shared_ids` links those parts. To be
written, they are split by id in `merged_records`. `day_files` makes each part's piece of a file,
and joins the pieces. A small group takes the same steps, as one part in one task.
"""
