-- The most frequent type of each period and target, with ties broken alphabetically. The rows are
-- in the order of those of totals.sql.
select first(target_type order by mentions desc, target_type) as target_type
from (select period, target, target_type, count(*) as mentions from period_mentions group by all)
group by period, target order by period, target
