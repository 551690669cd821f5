-- For each vote: its `chance` to have been labelled, and whether a labelled draw had it `in_sight`.
-- A day that has grown since a draw was in its sight only in part.
create or replace table chances as
with seen as (
    select day, post_id, target, rate,
        least(posts / count(*) over (partition by draw, target, day), 1) as in_sight
    from day_votes join draws using (target, day)
    where created_at >= since and created_at < until
)
select day, post_id, target, 1 - product(1 - rate) as chance, max(in_sight) as in_sight
from seen group by all;
