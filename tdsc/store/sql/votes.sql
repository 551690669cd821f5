-- A post votes once for a target, for the label that is most probable on average over its mentions.
-- `net` is that vote as -1, 0 or 1, so its mean is positive less negative posts, over all posts.
-- `expected_net` also shows how sure the model is. It ranks quotes and narrows an audit's interval.
with means as (
    select day, post_id, target, count(*) as mentions, avg(p_negative) as p_negative,
        avg(p_neutral) as p_neutral, avg(p_positive) as p_positive
    from mentions group by all
), labelled as (
    select *,
        case greatest(p_negative, p_neutral, p_positive)
            when p_negative then 'negative' when p_neutral then 'neutral' else 'positive'
        end as label
    from means
)
select *, ((label = 'positive')::int - (label = 'negative')::int)::double as net,
    p_positive - p_negative as expected_net,
    hash(copy_hash) as text_key,
    -- A post with no known author is an author of its own.
    if(author_key = 'unknown', hash(day, post_id), hash(author_key)) as author,
    day in (select distinct day from posts where author_key != 'unknown') as day_has_authors
from labelled join posts using (day, post_id)
