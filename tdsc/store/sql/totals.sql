-- For each period and target. A period is a day in a store, and several days in a report.
with totals as (
    select period, target, sum(mentions)::bigint as mentions,
        count(*) filter (label = 'negative') as negative,
        count(*) filter (label = 'neutral') as neutral,
        count(*) filter (label = 'positive') as positive,
        avg(p_negative) as p_negative, avg(p_neutral) as p_neutral, avg(p_positive) as p_positive,
        bool_or(day_has_authors) as has_authors
    from period_votes group by all
), texts as (
    -- Retweets have no original vote, and copies of one text share one.
    select period, target, text_hash, avg(net) as net from period_votes
    where not is_retweet group by all
), originals as (
    select period, target, avg(net) as net_sentiment_original from texts group by all
)
from totals left join originals using (period, target) order by period, target
