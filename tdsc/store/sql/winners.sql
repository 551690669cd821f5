-- The records and the posts of the task's days, as they are after the merge.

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
