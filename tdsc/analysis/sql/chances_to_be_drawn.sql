-- For each vote in the range of a labelled draw: its `chance` to have been labelled by any draw, and
-- how far it is `covered`. That is 1, unless its day has gained posts since the draw. Then it is the
-- share of the day's posts that were there to be drawn.
create or replace table chances as
with in_range as (
    select day, post_id, target, rate,
        least(posts / count(*) over (partition by draw, target, day), 1) as covered
    from day_votes join draws using (target, day)
    where created_at >= since and created_at < until
)
select day, post_id, target, 1 - product(1 - rate) as chance, max(covered) as covered
from in_range group by all;
