-- Marks the repeats among the `undecided` records, and then makes the table `contested`, of the
-- records that may be of one post with another.

-- What format 4 decided about a record stands when its file is given again.
insert into verdicts (row, fate)
select row, 'repeats' from undecided
semi join (from undecided where taken_from = 'records') as settled
    on (settled.record_hash, settled.version_id, settled.created_at)
        = (undecided.record_hash, undecided.version_id, undecided.created_at)
    and coalesce(settled.platform = undecided.platform, true)
where origin = 'staged';

-- Of records that are equal in every column, all but the first are repeats.
insert into verdicts (row, fate)
with alike as not materialized (
    select * exclude (edit_ids, stored_id, day, file, is_scored, origin) from undecided
    where record_hash in (select record_hash from undecided group by all having count(*) > 1)
)
select row, 'repeats' from alike
anti join (select min(row) as row, * exclude (row) from alike group by all) using (row);

-- Two other records can be of one post only if they share a trusted id (by_id.py), or if they
-- share a text and one of them has no whole trusted id (without_id.py).
create view versions as
select row, post_id as id from undecided where is_trusted
union all
select row, unnest(edit_ids) from undecided where is_trusted and len(edit_ids) > 0;

-- Each id that several records have, with those records.
create table shared_ids as
from versions where id in (select id from versions group by id having count(*) > 1);

-- Each text by which records may be joined, with those records. Only a text that is staged, or
-- that has a record with a shared id, can change a verdict.
create table shared_texts as
with alike as (
    select row, text_hash, author_key, alias_key, is_trusted, rounded_id from undecided
    where text_hash in (
        select text_hash from undecided where not is_trusted or rounded_id is not null
        intersect (
            select text_hash from records where origin = 'staged'
            union all
            select text_hash from undecided semi join shared_ids using (row)
        )
    )
), names as (
    select row, text_hash, unnest([author_key, alias_key]) as name, is_trusted from alike
)
select row, text_hash from alike
where text_hash in (  -- with an anonymous or a rounded record, any two may be of one post
    select text_hash from alike group by text_hash
    having count(*) > 1 and bool_or(if(is_trusted, rounded_id is not null, author_key = 'unknown'))
)
union
select row, text_hash from names semi join (  -- otherwise they must share an author
    select text_hash, name from names group by all having count(*) > 1 and not bool_and(is_trusted)
) using (text_hash, name);

create table contested as
from undecided where row in (select row from shared_ids union select row from shared_texts);
