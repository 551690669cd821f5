"""Training, as plain functions that need no Ray."""
