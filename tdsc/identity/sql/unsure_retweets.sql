-- The retweets with no id of their original that may be of one of the purged `originals`, by `row`.
with retweets as (
    from all_retweets where origin != 'lost' and len(original_ids) = 0
), purged as (
    -- A wrong time zone may put a retweet before its original.
    select platform, copy_hash, author_key, alias_key, created_at - interval 1 day as since,
        alias_key is null and author_is_number is distinct from false as has_no_handle
    from originals
), handles as (
    select unnest([author_key, alias_key]) as original_author, since from purged
)
-- The text is the same, but one of the two does not name the author.
select row from retweets semi join purged
    on purged.copy_hash = retweets.copy_hash and created_at >= since
        and (original_key is null or has_no_handle)
union all
-- The text is cut, and it names the author.
select row from retweets semi join handles
    on handles.original_author = retweets.original_author and created_at >= since
union all
-- The text is cut, and the author's handle is not known. Only X cuts retweets so.
select row from retweets
where original_author is not null
    and created_at >= (
        select min(since) from purged
        where has_no_handle and coalesce(platform, 'twitter') = 'twitter'
    )
union all
-- An upgrade or a mend could not tell whose post it repeats.
select row from retweets where taken_from is not null and created_at >= (select min(since) from purged)
