-- The contested records that are asked about, and all that may be of their posts, the best first.
with asked as (
    select row from records
    where is_asked and row in (select row from shared_ids union all select row from shared_texts)
), of_their_texts as (
    from asked
    union all
    select row from shared_texts
    where text_hash in (select text_hash from shared_texts where row in (from asked))
)
select row from records
where row in (
    from of_their_texts
    union all
    select row from shared_ids
    where id in (select id from shared_ids where row in (from of_their_texts))
)
order by
    -- Under a trusted id the latest version wins, then the longest text, then the smallest hash.
    -- A version's id ends in # and the time of the edit, where a platform gives it no id.
    is_trusted desc,
    if(is_trusted, (
        if(len(edit_ids) > 0, split_part(version_id, '#', 2), ''),
        len(edit_ids), if(len(edit_ids) > 0, version_id, ''), text_length
    ), null) desc,
    text_hash, is_trusted and rounded_id is not null,
    -- Then a whole value comes before one that was cut or lost. Nulls come last.
    author_key = 'unknown', if(is_trusted, (platform, language), null),
    -- Times rank as `_sureness_of_time` in winner.py has them, so that a post which has taken a
    -- surer time stays ahead of its own earlier record.
    time_precision is not distinct from 'estimate', if(time_precision = 'estimate', created_at, null),
    time_precision is not distinct from 'day', utc_offset is null,
    coalesce(time_precision, 'unnoted') desc,
    -- The rows of one file keep their order. A longer copy of the file knows of more such rows.
    coalesce(places[case time_precision when 'day' then 3 when 'minute' then 2 else 1 end], 0),
    places desc,
    -- The rest only breaks ties, so that the choice does not depend on the order of the input.
    starts_with(post_id, 'derived-'), rounded_id is not null, platform,
    language, text_length desc, created_at desc, is_retweet desc, author_length desc,
    length(kept) desc, kept, post_id,
    -- `record_hash` stands in for the author, whose key differs from store to store.
    record_hash, len(original_ids) desc, original_ids, alias_key is null, utc_offset, row
