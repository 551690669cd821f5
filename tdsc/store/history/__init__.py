"""What a store remembers of its past: the input files that it has read, and how each run went."""
