-- The `AuthorSums` of stats/intervals.py. Groups are numbered as the rows of totals.sql are.
with by_author as (
    select period, target, author, count(*) as posts, sum(net) as net, sum(net * net) as squares
    from period_votes group by all
)
select dense_rank() over (order by period, target) - 1 as groups, count(*) as authors, posts,
    sum(net) as sums, sum(net * net) as squared_sums, sum(squares) as squares
from by_author group by period, target, posts order by groups, posts
