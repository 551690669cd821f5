-- Finds the `records` that may be of one post with another, by their ids and by their texts.

create view undecided as from records where fate is null;

-- Two records can be of one post only if they share a trusted id (by_id.py), or if they
-- share a text and one of them has no whole trusted id (without_id.py).

-- Each id that several records have, with those records.
create table shared_ids as
with versions as (
    select row, unnest(list_prepend(post_id, edit_ids)) as id from undecided where is_trusted
)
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
