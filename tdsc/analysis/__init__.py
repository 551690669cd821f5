"""Questions to a store: tables, comparisons, movers and audited figures.

Nothing here writes to a store or takes its lock. The work is done on temporary copies of its days.
"""
