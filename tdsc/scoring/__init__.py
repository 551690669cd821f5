"""The scoring of texts and files of posts, as plain functions that need no Ray.

A run goes through these modules in order:

    preflight           checks the request, with the settings that `run_settings` resolves
    run                 opens the store, and hands the files to an engine
    chunk_worker        scores one chunk of posts, with `mention_finder` and `mention_scorer`
    merge_into_store    merges the chunks, and writes the ledger and the set-aside reports
    run_status          decides whether the run failed, and what to warn of
"""
