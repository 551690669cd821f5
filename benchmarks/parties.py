"""Net sentiment toward some targets by the author's party, in a store of the Congress tweets.

    python benchmarks/parties.py STORE trump biden

The store must have been filled with `--keep-column label`.
"""

import sys

import duckdb

BY_PARTY = """
    with votes as (
        select date, post_id, case greatest(avg(p_negative), avg(p_neutral), avg(p_positive))
            when avg(p_negative) then -1 when avg(p_neutral) then 0 else 1 end as net
        from read_parquet($store || '/mentions/*/*.parquet')
        where contains(lower(target), lower($name)) group by all
    )
    select label as party, count(*) as posts, avg(net) as net_sentiment
    from votes join read_parquet($store || '/posts/*/*.parquet') using (date, post_id)
    group by all order by party
"""


def main(store: str, *names: str) -> None:
    for name in names:
        rows = duckdb.execute(BY_PARTY, {"store": store, "name": name}).fetchall()
        for party, posts, net in rows:
            print(f"{name} | {party} | {posts:,} | {net:+.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
