-- The `drawn` posts as the new store has them. A post with only a date has another time in another
-- zone, and also another id if that was derived from the time.
with same as (
    select key, votes.* from drawn join votes using (record_hash, target)
    union all
    select key, votes.* from drawn join old_records using (record_hash)
    join votes on is_untimed and starts_with(votes.post_id, 'derived-')
        and (votes.day, votes.target) = (old_records.day, drawn.target)
        and exact_text_key = hash(text_hash)
        and (author = hash(author_key) or author_key = 'unknown')
)
select draw, key, same.post_id, same.record_hash, same.created_at, drawn.target, drawn.label, labeller
from drawn join same using (key)
qualify row_number() over (
    partition by key order by abs(epoch(same.created_at) - epoch(drawn.created_at)), same.post_id
) = 1
order by position
