-- The record that stands for each post of the task's days, with the surest time that any has.
create view timed as
select * replace (
    coalesce(new_time.day, day) as day,
    coalesce(new_time.created_at, created_at) as created_at,
    if(fate = 'moves', new_time.utc_offset, utc_offset) as utc_offset,
    if(fate = 'moves', new_time.time_precision, time_precision) as time_precision
), day as first_day
from decided
where fate in ('wins', 'moves') and coalesce(new_time.day, day) in (from own_days);

-- `posts` and `mentions` join on the id, so one that a day's posts share gets a suffix.
create table qualified (row bigint, id varchar);

create view winners as
select timed.* replace (coalesce(qualified.id, post_id) as stored_id), stored_id as earlier_id
from timed left join qualified using (row);

-- A record that moves also stays where it was, as a loser, so that it is known if it comes again.
create view losers as
select * replace (null::varchar as stored_id) from decided
where fate in ('loses', 'moves') and day in (from own_days);

create view posts as select * replace (stored_id as post_id) from winners;

create view mentions as
select day, post_id, created_at, scored_mentions.* exclude (row)
from posts join scored_mentions on scored_mentions.row = posts.scores_from;
