-- The `OwnerSums` of stats/intervals.py. Groups are numbered as the rows of totals.sql are.
with by_owner as (
    select period, target, owner, count(*) as texts, sum(net) as net, sum(net * net) as squares
    from texts group by all
)
select dense_rank() over (order by period, target) - 1 as groups, count(*) as owners, texts,
    sum(net) as sums, sum(net * net) as squared_sums, sum(squares) as squares
from by_owner group by period, target, texts order by groups, texts
