"""`make bench`: the whole scoring job beside its peers, on the same tweets and cores."""
