-- The day's most frequent type, ties broken alphabetically.
select first(target_type order by mentions desc, target_type) as target_type
from (select day, target, target_type, count(*) as mentions from mentions group by all)
group by day, target order by day, target
