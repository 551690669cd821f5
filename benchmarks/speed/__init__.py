"""`make bench`: the time of the scoring job, of every other command and of the Python interface."""
