-- The `undecided` records that repeat another.
with settled as (
    -- What format 4 decided about a record stands when its file is given again.
    select row from undecided
    semi join (from undecided where taken_from = 'records') as stored
        on (stored.record_hash, stored.version_id, stored.created_at)
            = (undecided.record_hash, undecided.version_id, undecided.created_at)
        and coalesce(stored.platform = undecided.platform, true)
    where origin = 'staged'
), firsts as (
    -- Of records that are equal in every column, all but the first are repeats.
    select min(row) as row, * exclude (row, edit_ids, stored_id, origin)
    from undecided anti join settled using (row) group by all
)
select row from undecided anti join firsts using (row)
