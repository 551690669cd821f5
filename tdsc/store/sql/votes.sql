-- A post votes once for a target, with the mean of its mentions' probabilities.
with means as (
    select day, post_id, target, count(*) as mentions, avg(p_negative) as p_negative,
        avg(p_neutral) as p_neutral, avg(p_positive) as p_positive
    from mentions group by all
)
select *, p_positive - p_negative as net,
    case greatest(p_negative, p_neutral, p_positive)
        when p_negative then 'negative' when p_neutral then 'neutral' else 'positive'
    end as label,
    hash(text_hash) as text_key,
    -- A post with no known author is an author of its own.
    if(author_key = 'unknown', hash(day, post_id), hash(author_key)) as author,
    day in (select distinct day from posts where author_key != 'unknown') as day_has_authors
from means join posts using (day, post_id)
