-- Kitagawa's decomposition: for each account on both sides of a pair, the change in its own mean,
-- weighed by its mean share of a side's posts.
with accounts as (
    select pair, is_one, author, sum(copies.posts) / any_value(sides.posts) as share,
        sum(net) / sum(copies.posts) as net
    from sides join copies using (period, target) group by pair, is_one, author
)
select pair, count(*), sum((one.share + other.share) / 2 * (one.net - other.net))
from (from accounts where is_one) as one
join (from accounts where not is_one) as other using (pair, author)
group by pair
