-- Finds, for each staged winner that the model has not read, a record with its scores. New scores
-- come before the store's, which may follow older rules: a staged record has the higher `row`.
insert into borrowed
with unscored as (
    select row, day, record_hash from decided
    where origin = 'staged' and not is_scored and fate in ('wins', 'moves')
        and day in (from own_days)
), scored as (
    select row, day, record_hash from new_scores
    union all
    select row, day, record_hash from records where origin = 'won'
)
select unscored.row, max(scored.row)
from unscored left join scored using (day, record_hash) group by all;
