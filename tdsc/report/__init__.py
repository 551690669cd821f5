"""The report: one page that says how each target is doing, what moved, and why."""
