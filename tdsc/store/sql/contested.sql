-- Of records that are equal in every column, all but the first are repeats.
insert into verdicts (row, fate)
with alike as not materialized (
    select * exclude (edit_ids, stored_id, day, file, is_scored, origin) from undecided
    where record_hash in (select record_hash from undecided group by all having count(*) > 1)
)
select row, 'repeats' from alike
anti join (select min(row) as row, * exclude (row) from alike group by all) using (row);

-- Two other records can be of one post only if they share an id, or if they share a text and one
-- of them has no whole id. Only those go to the rules in identity.py.
create view versions as
select row, post_id as id from undecided
union all
select row, unnest(edit_ids) from undecided where len(edit_ids) > 0;

create table shared_ids as
from versions where id in (select id from versions group by id having count(*) > 1);

create table shared_texts as
with kinds as (
    select distinct text_hash, starts_with(post_id, 'derived-') as has_no_id, id_is_rounded,
        utc_offset is null, time_precision
    from undecided
    where text_hash in (
        select text_hash from undecided where starts_with(post_id, 'derived-') or id_is_rounded
    )
)
select row, text_hash from undecided
where text_hash in (
    select text_hash from kinds group by text_hash having count(*) > 1
);

create table contested as
from undecided where row in (select row from shared_ids union select row from shared_texts);
