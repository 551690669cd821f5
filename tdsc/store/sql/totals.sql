-- The counts and means of the votes of each period and target. A period is a day in a store, and
-- any set of posts in a question. `same_text` is the chance that two posts drawn at random share
-- their text, and `related` that they share their text or their author.
with of_votes as (
    select period, target, count(*) as posts, sum(mentions)::bigint as mentions,
        count(*) filter (label = 'negative') as negative,
        count(*) filter (label = 'neutral') as neutral,
        count(*) filter (label = 'positive') as positive,
        avg(p_negative) as p_negative, avg(p_neutral) as p_neutral, avg(p_positive) as p_positive,
        avg(net) as net_sentiment, bool_or(day_has_authors) as has_authors
    from period_votes group by all
), of_authors as (
    select period, target, count(*) as authors, avg(net / posts) as net_sentiment_by_author,
        sum(posts * posts) as pairs_of_an_author
    from (select period, target, author, sum(posts) as posts, sum(net) as net from copies group by all)
    group by all
), of_texts as (
    select period, target, sum(posts * posts) as pairs_of_a_text,
        sum(pairs_of_one_author) as pairs_of_both, avg(original_net) as net_sentiment_original
    from texts group by all
)
select * exclude (pairs_of_an_author, pairs_of_a_text, pairs_of_both),
    pairs_of_a_text / posts ** 2 as same_text,
    (pairs_of_an_author + pairs_of_a_text - pairs_of_both) / posts ** 2 as related
from of_votes join of_authors using (period, target) join of_texts using (period, target)
order by period, target
