-- The records of some days. One that is in the store has `won` or `lost`; this run's are `staged`.
-- `row` names a record in every task of a run, and puts those that won first and those that lost
-- last. So a staged record does not replace its equal among the posts. Its bits from 56 up are 0 for
-- `won`, 1 for `staged` and 2 for `lost`. Those from 32 up are the day or the chunk's number, and
-- the rest are the position in that file.
select * exclude (position), null::varchar as file, false as is_scored,
    if(stored_id is null, 'lost', 'won') as origin,
    if(stored_id is null, 2::bigint << 56, 0) + ((day::date - date '1970-01-01') << 32) + position
        as row
from stored_records
union all by name
select staged.* exclude (text, mentions) replace (coalesce(staged.places, placed.places) as places),
    'staged' as origin
from staged left join placed using (row)
