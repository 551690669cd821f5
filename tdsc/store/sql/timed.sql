-- The record that stands for each post of the task's days, with the surest time that any has.
-- `first_day` is the day that the record had before it moved.
select * replace (
    coalesce(new_time.day, day) as day,
    coalesce(new_time.created_at, created_at) as created_at,
    if(fate = 'moves', new_time.utc_offset, utc_offset) as utc_offset,
    if(fate = 'moves', new_time.time_precision, time_precision) as time_precision
), day as first_day
from decided
where fate in ('wins', 'moves') and coalesce(new_time.day, day) in (from own_days)
