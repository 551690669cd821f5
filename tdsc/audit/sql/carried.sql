-- Finds the candidates for each `drawn` post in the new store, with their id and time there.
-- Most are found by their record hash. But a post with only a date has another time in another
-- zone, and also another id if that was derived from the time. It is found by day, text and author.
with found as (
    select key, votes.* from drawn join votes using (record_hash, target)
    union all
    select key, votes.* from drawn join old_records using (record_hash)
    join votes on is_untimed and starts_with(votes.post_id, 'derived-')
        and (votes.day, votes.target) = (old_records.day, drawn.target)
        and exact_text_key = hash(text_hash)
        and (author = hash(author_key) or author_key = 'unknown')
)
select draw, key, found.post_id, found.record_hash, found.created_at, drawn.target,
    drawn.label, labeller, position,
    abs(epoch(found.created_at) - epoch(drawn.created_at)) as distance
from drawn join found using (key)
