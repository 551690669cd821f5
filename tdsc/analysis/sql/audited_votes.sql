-- Each vote with its chances, and the label that it was `given`: the latest draw's, if it has two.
create or replace view audited_votes as
select period, target, net, label, coalesce(in_sight, 0) as in_sight, chance, given
from period_votes left join chances using (day, post_id, target)
left join (
    select record_hash, created_at, target, arg_max(label, position) as given from labels group by all
) using (record_hash, created_at, target);

-- Numbered as the rows of the store's totals.sql are.
create or replace table groups as
select period, target, row_number() over (order by period, target) - 1 as groups,
    avg(in_sight) as in_sight, var_pop(net) as variance
from audited_votes group by period, target;
