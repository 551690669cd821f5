-- The `drawn` posts as the new store has them. A post with only a date has another time in another
-- zone, and also another id if that was derived from the time.
with same as (
    select key, posts.* from drawn join posts using (record_hash)
    union all
    select key, posts.* from drawn join old_records using (record_hash)
    join posts on is_untimed and starts_with(posts.post_id, 'derived-')
        and (posts.day, posts.text_hash, posts.author_key)
            = (old_records.day, old_records.text_hash, old_records.author_key)
)
select draw, key, same.post_id, same.record_hash, same.created_at, target, label
from drawn join same using (key)
qualify row_number() over (
    partition by key order by abs(epoch(same.created_at) - epoch(drawn.created_at)), same.post_id
) = 1
order by position
