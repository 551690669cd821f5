-- The `places` of each staged record with no author and no trusted id. See identical_rows.py.
-- Rows that differ in their label are different posts, and so are rows that differ in their author.
with of_those_texts as (
    select row, file, day, text_hash, places,
        -- The time on the writer's clock, in seconds.
        epoch_us(created_at) // 1000000 + 60 * coalesce(utc_offset, 0)::bigint as clock,
        -- A row with no id may be a copy of one that has an id.
        starts_with(post_id, 'derived-') and rounded_id is null as has_no_id,
        not is_trusted and author_key = 'unknown' as is_anonymous,
        case time_precision when 'day' then 2 when 'minute' then 1 else 0 end as coarseness,
        if(is_trusted or author_key = 'unknown', post_id, author_key) as name
    from staged
), ordered as (
    -- A row is numbered among its `peers`, in the order of their `position`.
    select *, (file, day, text_hash, has_no_id) as peers,
        (is_anonymous, coarseness, clock, name) as position
    from of_those_texts
), ranked as (
    select row, is_anonymous and places is null as needs_places, [
        dense_rank() over (partition by peers, clock order by position) - 1,
        dense_rank() over (partition by peers, clock // 60 order by position) - 1,
        dense_rank() over (partition by peers, clock // 86400 order by position) - 1
    ]::integer[] as places
    from ordered
)
select row, places from ranked where needs_places and places != [0, 0, 0]
