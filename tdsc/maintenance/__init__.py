"""The commands that look after a store between runs: check, mend, purge and rescore."""
